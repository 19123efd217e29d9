"""The steps of project.yml, which `python -m` runs in the project's folder."""
