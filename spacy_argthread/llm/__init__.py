"""Reading with a language model behind an OpenAI-compatible server."""

from .client import Client, Question, estimate_tokens
from .server import AnswerError, Usage

__all__ = ["AnswerError", "Client", "Question", "Usage", "estimate_tokens"]
