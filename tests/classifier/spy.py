from pipelinelib.classifier.voters import Bayes


class Spy:
    """A voter of the user's own: naive Bayes, which notes how many documents each fit is given."""

    kind = "spy"
    usual_weight = 1.0

    def __init__(self, block="terms"):
        self.block = block
        self.sizes = []

    def fit(self, values, mass):
        self.sizes.append(len(mass))

        class Fitted(Bayes):
            block = self.block

        return Fitted().fit(values, mass)
