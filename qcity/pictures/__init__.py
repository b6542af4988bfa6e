"""Pictures on objects. One airs, and residents see it, only while its description is approved."""
