"""Reading with a language model behind an OpenAI-compatible server."""

from .client import Client, Question, Usage, estimate_tokens
from .server import AnswerError

__all__ = ["AnswerError", "Client", "Question", "Usage", "estimate_tokens"]
