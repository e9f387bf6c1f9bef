"""The answer, in sentences computed from the results."""

from pipelinelib.methods import CHAMPION, CREDENCE, SVMS
from pipelinelib.report.results import Results
from pipelinelib.stats.samples import Samples

NAMES = {"micro_f1": "micro-F1", "macro_f1": "macro-F1"}


def ranking(results: Results, name: str) -> list[str]:
    """By micro-F1, leaving out functions that had seen the test documents."""
    return sorted(results.fair_methods(name), key=lambda method: -results.mean(name, method))


def findings(results: Results, samples: Samples, name: str) -> list[str]:
    def margin(method: str, reference: str, measure: str) -> str:
        key = name, method, measure
        differences = samples.values[key] - samples.values[name, reference, measure]
        verdict = samples.test(key, reference, results.outline["statistics"]["confidence"]).verdict
        judged = "not significant" if verdict == "tie" else "significant"
        return f"{100 * differences.mean():+.1f} points of {NAMES[measure]} ({judged})"

    def margins(method: str, reference: str) -> str:
        return " and ".join(margin(method, reference, measure) for measure in NAMES)

    best, second = ranking(results, name)[:2]
    figures = " and ".join(f"{results.mean(name, best, m):.1f}% {NAMES[m]}" for m in NAMES)
    is_level = results.mean(name, best) == results.mean(name, second)
    sentences = [
        f"{results.title(best)} is {'joint ' * is_level}best, with {figures}.",
        f"Against the runner-up, {results.title(second)}, that is {margins(best, second)}.",
        "Over naive Bayes with tuned smoothing, nb_tuned, the evolved credibility function gives "
        f"{margins(CHAMPION + name, 'nb_tuned')}.",
    ]
    svm = next(method for method in ranking(results, name) if method in SVMS)
    if {best, second} != {CREDENCE, svm}:
        sentences.append(f"Against the tuned {svm}, {CREDENCE} gives {margins(CREDENCE, svm)}.")
    return sentences
