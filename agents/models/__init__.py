from agents.models.decision import Decision, Message
from agents.models.llm import ModelStatus, ModelUsage
from agents.models.memory import Memory
from agents.models.mind import Mind, Relationship, Remark
from agents.models.sleep import Adapter, Experience, Night, Tally

__all__ = [
    "Adapter",
    "Decision",
    "Experience",
    "Memory",
    "Message",
    "Mind",
    "ModelStatus",
    "ModelUsage",
    "Night",
    "Relationship",
    "Remark",
    "Tally",
]
