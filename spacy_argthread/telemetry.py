"""Importing this turns off the dependencies' usage reports. They read these as they are imported.

spaCy, Thinc, torch, tokenizers and the openai client send none, and `running/` sees to Ray's.
"""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # also for hf-xet and transformers
