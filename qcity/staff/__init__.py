"""The screens of hosts and curators, and who may use them. The review page is `moderation`'s."""
