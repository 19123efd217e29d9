"""Networks in plain PyTorch. Importing this package fits torch's threads to the machine."""

from .threads import limit_threads

limit_threads()
