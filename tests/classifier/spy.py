from pipelinelib.classifier.voters import Bayes


class Spy(Bayes):
    """A voter of the user's own: naive Bayes, which notes how many documents each fit is given."""

    kind = "spy"
    usual_weight = 1.0

    def __init__(self, block="terms"):
        self.blocks = (block,)
        self.sizes = []

    def fit(self, lesson):
        self.sizes.append(lesson.mass.shape[0])
        return super().fit(lesson)
