"""Taking names and contact details out of threads."""
