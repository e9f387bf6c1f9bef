"""The figures and the champions of Palotti et al. (2010)."""

from pipelinelib.methods import PRINTED

# Mean micro- and macro-F1, in percent, in Tables I, III, IV and VI.
PUBLISHED = {
    "acm": {
        "nb": (75.53, 63.88),
        "AM": (75.36, 66.25),
        "IG": (75.39, 68.76),
        "CHI": (73.35, 66.60),
        "nb+citations": (76.33, 64.99),
        "nb+authors": (76.96, 65.13),
        "nb+citations+authors": (77.47, 65.62),
        "AM+citations": (75.89, 66.78),
        "IG+citations": (75.86, 69.08),
        "CHI+citations": (73.89, 67.12),
        "AM+authors": (76.40, 67.46),
        "IG+authors": (76.66, 70.32),
        "CHI+authors": (74.69, 67.99),
        "AM+citations+authors": (76.83, 68.05),
        "IG+citations+authors": (77.00, 70.65),
        "CHI+citations+authors": (75.26, 68.51),
        "gp:acm": (77.00, 69.55),
        "gp:acm+citations": (77.70, 70.44),
        "gp:acm+authors": (78.20, 71.15),
        "gp:acm+citations+authors": (78.60, 71.89),
        "gp:reuters": (76.46, 69.44),
        "gp:ohsumed": (76.03, 68.26),
        "gp:20ng": (74.26, 66.00),
    },
    "reuters": {
        "nb": (92.82, 77.39),
        "AM": (93.09, 82.87),
        "IG": (93.48, 85.66),
        "CHI": (92.69, 84.67),
        "gp:acm": (93.60, 83.27),
        "gp:reuters": (93.48, 84.37),
        "gp:ohsumed": (94.18, 87.04),
        "gp:20ng": (93.84, 85.52),
    },
    "ohsumed": {
        "nb": (64.10, 49.12),
        "AM": (62.92, 49.17),
        "IG": (67.00, 59.58),
        "CHI": (66.46, 59.31),
        "gp:acm": (63.55, 50.58),
        "gp:reuters": (66.39, 57.44),
        "gp:ohsumed": (67.70, 59.88),
        "gp:20ng": (64.52, 55.12),
    },
    "20ng": {
        "nb": (84.04, 83.50),
        "AM": (83.20, 82.51),
        "IG": (86.15, 85.88),
        "CHI": (86.43, 86.17),
        "gp:acm": (84.98, 84.43),
        "gp:reuters": (85.65, 85.11),
        "gp:ohsumed": (86.43, 86.15),
        "gp:20ng": (86.16, 85.84),
    },
}

# Table V, as printed. P' is NotP.
PRINTED_CHAMPIONS = {
    PRINTED + "acm": "IG * NotP / sumTF",
    PRINTED + "reuters": "2 * P + MaxIG ** sumTF",
    PRINTED + "ohsumed": (
        "MaxCTD * (TFIDF + AM) / (MaxTFIDF / MaxCHI + sumTF * MaxTFICF / (MaxDOM * MaxCHI) + DOM)"
    ),
    PRINTED + "20ng": (
        "DOM + ((MaxTFICF + MaxCTD) * TFIDF / MaxGSS + NotP * (MaxTFICF + GSS) / GINI) / MaxTFICF"
    ),
}
