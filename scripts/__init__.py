"""What project.yml runs, in a clone: training recipes, the papers' experiments and benchmarks."""
