"""The method in plain float64, a cell at a time, for the fast code to be held to."""

import ast
import math

import numpy as np

RANKED = ["AM", "DOM", "TFIDF", "TFICF", "CTD", "IG", "GSS", "CHI", "CC", "OR"]


def over(top, bottom):
    return top / bottom if bottom else 0.0


def ln_plus(x):
    return math.log(max(x, 1))


def textbook_cell(F, Ft, Fc, T, D, Dt, Nc, N, CF, M):
    def h(x, z):
        return x * math.log2(x / z) if x > 0 and z > 0 else 0.0

    pt, pc, p, a, q = Dt / N, Nc / N, D / Nc, D / Dt, over(Dt - D, N - Nc)
    g, v = (D * N - Dt * Nc) / N**2, pt * (1 - pt) * pc * (1 - pc)
    idf, icf = math.log(N / Dt), math.log(M / CF)
    return {
        "P": over(F, Fc),
        "GINI": (p * a) ** 2,
        "CE": pt * h(a, pc),
        "AM": F / Ft,
        "DOM": a,
        "TFIDF": F * idf,
        "TFICF": F * icf,
        "CTD": F * icf * idf,
        "IG": h(p * pc, pt * pc)
        + h((1 - p) * pc, (1 - pt) * pc)
        + h(q * (1 - pc), pt * (1 - pc))
        + h((1 - q) * (1 - pc), (1 - pt) * (1 - pc)),
        "GSS": max(g, 0),
        "CHI": over(N * g * g, v),
        "CC": max(over(math.sqrt(N) * g, math.sqrt(v)), 0),
        "OR": (D + 0.5) * (N - Nc - Dt + D + 0.5) / ((Nc - D + 0.5) * (Dt - D + 0.5)),
    }


def authors_cell(F, Ft, Fc, T, D, Dt, Nc, N, CF, M):
    def h(x, z):
        return x * ln_plus(over(x, z)) / math.log(2)

    pt, pc, p, a = (Ft + 1) / (T + 1), (Fc + 1) / (T + 1), (F + 1) / (Fc + 1), (F + 1) / (Ft + 1)
    q = ((Ft - F + 1) / (T + 1) + 1) / (2 - pc)
    g, v = p - q, pt * (1 - pt) * pc * (1 - pc)
    idf, icf = math.log10((N + 1) / (Dt + 1)), ln_plus((M + 1) / (CF + 1))
    return {
        "P": F / Ft,
        "GINI": p * p + a * a,
        "CE": pt * h(a, pc),
        "AM": a,
        "DOM": (D + 1) / (Dt + 1),
        "TFIDF": F * idf,
        "TFICF": F * icf,
        "CTD": F * icf * idf**2,
        "IG": h(p, pt * pc)
        + h(1 - p, (1 - pt) * pc)
        + h(q, pt * (1 - pc))
        + h(1 - q, (1 - pt) * (1 - pc)),
        "GSS": g,
        "CHI": (math.sqrt(N) * g * g + 1) / (v + 1),
        "CC": (math.sqrt(N) * g + 1) / (math.sqrt(v) + 1),
        "OR": over(p * (1 - q), (1 - p) * q),
    }


divide = np.vectorize(over, otypes=[float])


def bounded(values):
    return np.where(values < 1e-18, 0.0, np.minimum(values, 1e9))


class Reference:
    """Dense terms by classes, over the training vocabulary."""

    def __init__(self, X, y, definitions):
        self.known, self.classes = X.sum(axis=0) > 0, np.unique(y)
        X = X[:, self.known]
        self.F = F = np.array([X[y == c].sum(axis=0) for c in self.classes], float).T
        D = np.array([(X[y == c] > 0).sum(axis=0) for c in self.classes], float).T
        self.Nc = np.array([np.sum(y == c) for c in self.classes], float)
        cell = authors_cell if definitions == "authors" else textbook_cell
        Ft, Fc, Dt, CF = F.sum(axis=1), F.sum(axis=0), D.sum(axis=1), (F > 0).sum(axis=1)
        cells = [
            cell(F[t, c], Ft[t], Fc[c], F.sum(), D[t, c], Dt[t], self.Nc[c], len(y), CF[t], len(Fc))
            for t, c in np.ndindex(F.shape)
        ]
        raw = {name: np.reshape([c[name] for c in cells], F.shape) for name in cells[0]}
        logs = {"TF": F, "DF": D, "sumTF": Ft[:, None], "sumDF": Dt[:, None]}
        table = {name: 1 + np.log(np.maximum(counts, 1)) for name, counts in logs.items()}
        table |= normalised(raw, definitions == "authors")
        self.terminals = {name: bounded(np.broadcast_to(v, F.shape)) for name, v in table.items()}

    def value(self, formula):
        def walk(node):
            if isinstance(node, ast.Name):
                return self.terminals[node.id]
            if isinstance(node, ast.Constant):
                return bounded(np.full(self.F.shape, float(node.value)))
            if isinstance(node, ast.Call):
                called = {"min": np.minimum, "max": np.maximum, "log": np.log1p, "sqrt": np.sqrt}
                return bounded(called[node.func.id](*map(walk, node.args)))
            operation = {ast.Add: np.add, ast.Mult: np.multiply, ast.Div: divide, ast.Pow: np.power}
            with np.errstate(over="ignore"):
                return bounded(operation[type(node.op)](walk(node.left), walk(node.right)))

        return walk(ast.parse(formula, mode="eval").body)

    def joint(self, formula, X, unseen_terms="ignore", scale=10):
        weighted = self.F * scale * self.value(formula)
        totals = weighted.sum(axis=0) + len(self.F)
        scores = X[:, self.known] @ np.log((weighted + 1) / totals) + np.log(
            self.Nc / self.Nc.sum()
        )
        if unseen_terms == "count":
            scores -= np.outer(X[:, ~self.known].sum(axis=1), np.log(totals))
        return scores


def normalised(raw, authors):
    entropy = raw["CE"].sum(axis=1, keepdims=True)
    floor = entropy.min() if authors else 0
    table = {
        "P": raw["P"],
        "NotP": 1 - raw["P"],
        "GINI": raw["GINI"].sum(axis=1, keepdims=True),
        "CE": divide(entropy - floor, entropy.max() - floor),
    }
    for name in RANKED:
        values = raw[name]
        top, low = values.max(axis=1, keepdims=True), values.min(axis=1, keepdims=True)
        if name in ("AM", "DOM"):
            table[name] = values
        elif name in ("TFIDF", "TFICF", "CTD"):
            table[name] = (
                divide(values - low, top - low) if authors else divide(values, values.max())
            )
        else:
            table[name] = divide(values, top)
        floor = values.min() if authors else 0
        table["Max" + name] = top if name == "AM" else divide(top - floor, values.max() - floor)
    return table
