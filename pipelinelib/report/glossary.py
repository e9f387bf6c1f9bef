"""What the names of the methods and the terminals mean, for the notes under a table."""

from collections.abc import Iterable, Mapping
from typing import Any

from pipelinelib import methods

METHODS = {
    "nb": "plain multinomial naive Bayes",
    "nb_tuned": "naive Bayes with tuned smoothing; a function earns only what it adds to this",
    "AM": "naive Bayes that weights a term by the class's share of its occurrences",
    "IG": "naive Bayes that weights a term by its information gain for the class",
    "CHI": "naive Bayes that weights a term by its chi-squared statistic for the class",
    methods.SHARED: "naive Bayes with one function that was evolved on all the other collections",
    "svm": "a tuned linear support vector machine (SVM) on tf-idf",
    methods.LINKED_SVM: "a tuned SVM on tf-idf, the citations and the authors",
    methods.NGRAM_SVM: "an SVM on the words, word pairs, letters and links that credence reads",
    methods.ENCODER_LR: "logistic regression on the documents' vectors",
    methods.CREDENCE: "a blend of credibility-weighted classifiers, as in the saved models",
    "bernoulli_nb": "naive Bayes on the presence of terms",
    "bayes_net": "tree-augmented naive Bayes",
    "rocchio": "the nearest class centroid",
    "knn": "a vote of the nearest documents",
    "lsi": "logistic regression on singular vectors",
    "mlp": "a small neural network",
}
FAMILIES = {
    methods.CHAMPION: "naive Bayes with the champion of the collection NAME, which is the best "
    "weighting formula that genetic programming evolved there",
    methods.PRINTED: "naive Bayes with the champion that the paper prints for the collection NAME",
}
SEARCHES = {
    "nb": "naive Bayes with the champion of your search of that name",
    "svm": "an SVM whose terms are scaled by an evolved formula",
    "links": "naive Bayes, citations and authors, combined by an evolved formula",
}
TERMINALS = {
    "TF": "1 + ln of the term's occurrences in the class",
    "DF": "1 + ln of the class's documents that have the term",
    "sumTF": "1 + ln of all the term's occurrences",
    "sumDF": "1 + ln of all the documents that have the term",
    "P": "the term's share of the class's occurrences",
    "NotP": "1 less P, the probability of the term in the class",
    "AM": "the class's share of the term's occurrences",
    "DOM": "the class's share of the documents that have the term",
    "TFIDF": "the term's occurrences in the class times its inverse document frequency",
    "TFICF": "the term's occurrences in the class times its inverse class frequency",
    "CTD": "the term's occurrences in the class times its inverse class and document frequencies",
    "IG": "the term's information gain for the class",
    "GSS": "the GSS coefficient, which is how far term and class occur together beyond chance",
    "CHI": "the chi-squared statistic of term and class",
    "CC": "the correlation coefficient of term and class",
    "OR": "the odds ratio of term and class",
    "GINI": "the term's Gini index, which is high if it keeps to few classes",
    "CE": "the term's cross entropy, which is how far it shifts the classes' probabilities",
    "Entropy": "the fall in the classes' entropy once the term's presence is known",
    "GiniPurity": "the fall in Gini impurity once the term's presence is known",
    "Relief": "how well the term tells near documents of different classes apart",
    "ContextualMerit": "the term's part in what near documents of different classes differ by",
    "IDF": "the term's inverse document frequency",
    "Contrast": "how far the term's rate in the class differs from its rate elsewhere",
    "Purity": "how much the term keeps to few classes",
    "Content": "the evidence of the text for the class, under the collection's champion",
    "Prior": "the class's share of the training documents",
    "Citations": "the paper's citation factor",
    "Authors": "the paper's author factor",
    "Amsler": "the overlap with the class in what documents cite or are cited by",
    "Coupling": "the overlap with the class in references",
    "Cocitation": "the overlap with the class in citing documents",
    "Coauthors": "the overlap with the class in authors",
    "Similarity": "how like the class's average document the text is",
    "References": "the evidence of the references for the class, if they are taken for words",
    "Venue": "how many of the class's documents have the same venue",
}
AUTHORS_P = "the class's share of the term's occurrences, as the paper's authors computed it"


def terminal_meaning(name: str, outline: Mapping[str, Any]) -> str:
    if name in outline["terminals"]:
        return f"your metric {outline['terminals'][name]['function']}"
    if name == "P" and outline["metrics"]["definitions"] == "authors":
        return AUTHORS_P
    if name in TERMINALS:
        return TERMINALS[name]
    if name.startswith("Max"):
        return f"the term's highest {name.removeprefix('Max')} in any class"
    return f"the class's share of {name.removesuffix('Share')}, once class sizes are evened out"


def terminals_note(names: Iterable[str], outline: Mapping[str, Any]) -> str:
    """It includes those that the others are explained by."""
    given = set(names)
    for name in given - outline["terminals"].keys():
        given.add(name.removeprefix("Max").removesuffix("Share"))
    return " ".join(f"{name} is {terminal_meaning(name, outline)}." for name in sorted(given))


def method_meaning(method: str, outline: Mapping[str, Any]) -> tuple[str, str]:
    """The name to explain it under, which several may share, and the explanation."""
    name = method if method in METHODS else methods.base_of(method)
    for prefix, meaning in FAMILIES.items():
        if name.startswith(prefix):
            return f"{prefix}NAME", meaning
    if name.endswith(methods.control_of("")):
        return "A control", "the formula that the search of that name started from"
    if name.endswith(methods.shared_form("")):
        return name, "that search on all the other collections"
    if name in outline["search_classifiers"]:
        return name, SEARCHES[outline["search_classifiers"][name]]
    if name in outline["formulas"]:
        return name, f"naive Bayes with your formula {outline['formulas'][name]}"
    if name in outline["terminals"]:
        return name, f"naive Bayes with {terminal_meaning(name, outline)}"
    return name, METHODS.get(name, "your own classifier")


def methods_note(names: Iterable[str], outline: Mapping[str, Any]) -> str:
    meanings = dict(method_meaning(method, outline) for method in names)
    return " ".join(f"{name} is {meaning}." for name, meaning in meanings.items())
