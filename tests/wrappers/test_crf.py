from random import Random

import numpy as np
import pycrfsuite

from raf.wrappers.guess.crf import L2_PENALTY, MAX_ITERATIONS, train_crf


def test_inference_from_plain_weights_agrees_with_crfsuite(tmp_path):
    random = Random(1)

    def sequence():
        labels = [random.randrange(3) for _ in range(8)]
        return [
            [f"f{(label + (random.random() < 0.3)) % 3}", f"odd -->\n: {random.randrange(4)}"] for label in labels
        ], labels

    training = [sequence() for _ in range(40)]
    parameters = {"c2": L2_PENALTY, "max_iterations": MAX_ITERATIONS, "feature.possible_states": True}
    trainer = pycrfsuite.Trainer(params=parameters, verbose=False)
    for items, labels in training:
        trainer.append(items, list(map(str, labels)))
    trainer.train(str(tmp_path / "model"))
    oracle = pycrfsuite.Tagger()
    oracle.open(str(tmp_path / "model"))
    crf = train_crf(training, 3)
    for items, _ in (sequence() for _ in range(10)):
        assert crf.viterbi(items) == list(map(int, oracle.tag(items)))
        expected = [[oracle.marginal(str(label), at) for label in range(3)] for at in range(len(items))]
        np.testing.assert_allclose(crf.marginals(items), expected, atol=2e-3)
