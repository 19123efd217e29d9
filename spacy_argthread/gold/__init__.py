"""People's labels: laid on a thread so that its graph stays valid, and read from brat."""
