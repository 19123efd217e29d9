"""What Morio and Fujita report, in percent, on their corpus (COLLAGREE), and what they conclude."""

TABLE_2_COLUMNS = ("claim_f", "premise_f", "none_f", "intra_p", "intra_f", "inter_p", "inter_f")
TABLE_2 = {
    "ours": (58.5, 68.7, 36.0, 33.8, 40.8, 19.6, 24.8),
    "ours-0.15": (58.1, 71.5, 58.8, 45.8, 44.3, 30.4, 26.9),
    "stag": (54.2, 65.6, 56.9, 14.3, 14.9, 21.0, 12.6),
    "pn-seq2seq": (58.3, 70.8, 48.6, 35.7, 27.2, 13.0, 19.4),
    "pn": (60.1, 71.3, 53.1, 36.6, 35.0, 26.5, 20.8),
    "svm": (53.3, 64.4, 52.3, 13.8, 22.4, 6.4, 11.5),
    "forest": (41.0, 66.8, 38.3, 0.0, 0.0, 100.0, 1.4),
    "logistic": (41.1, 66.1, 38.3, 0.0, 0.0, 0.0, 0.0),
    "ours-nosep": (43.1, 66.3, 29.6, 30.0, 36.1, 9.9, 13.7),
    "stag-nosep": (51.8, 66.1, 55.2, 13.9, 14.5, 16.1, 10.8),
    "pn-seq2seq-nosep": (40.7, 67.8, 52.7, 30.4, 23.2, 10.8, 14.6),
    "pn-nosep": (43.4, 67.6, 53.7, 29.5, 21.1, 19.0, 6.0),
}

TABLE_3_COLUMNS = ("intra_f", "inter_f")
TABLE_3 = {"ours": (39.6, 22.6), "shared": (36.7, 11.9)}

# For each finding, the pairs of models in which the paper has the first ahead.
FINDINGS = {
    "Constraints help": [("ours", "pn"), ("ours", "pn-seq2seq"), ("ours", "stag")],
    "Separators help": [(name, f"{name}-nosep") for name in ("ours", "pn", "pn-seq2seq", "stag")],
    "Separate parameters help": [("ours", "shared")],
    "Joint learning helps": [("ours", "svm"), ("ours", "forest"), ("ours", "logistic")],
    "α = β = 0.15 helps": [("ours-0.15", "ours")],
}
