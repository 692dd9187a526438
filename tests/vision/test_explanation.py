"""Ranking explanations, from costs that are given outright."""

import numpy as np
import pytest

from dicetray_vision.throws.evidence import FIRST_DIE, NOTHING, THROWN
from dicetray_vision.throws.expectation import Expectation
from dicetray_vision.throws.explanation import explain, in_doubt

ANY = Expectation()


def costs(*chances):
    """A row is a thing's chances of being thrown, of being nothing, and of being each missing die."""
    return -np.log(np.array(chances) + 1e-9)


def test_a_clear_case_has_one_explanation_worth_having():
    best, *others = explain(costs([1, 0, 0], [0.001, 0, 0.999], [0, 1, 0]), "352", ANY, ())
    assert (best.columns, best.landed) == ((THROWN, FIRST_DIE, NOTHING), {0})
    assert sum(each.chance for each in others) == pytest.approx(0.001, abs=1e-4)
    assert not in_doubt([best, *others])


def test_one_missing_die_cannot_be_two_things():
    best = explain(costs([0.1, 0, 0.9], [0.3, 0, 0.7]), "35", ANY, ())[0]
    assert best.columns == (FIRST_DIE, THROWN)


def test_it_is_no_question_which_of_two_like_faces_was_thrown():
    ranked = explain(costs([0.02, 0, 0.98], [0.02, 0, 0.98]), "55", ANY, ())
    assert len(ranked[0].landed) == 1
    assert not in_doubt(ranked)


def test_a_close_call_points_to_the_die_that_it_turns_on():
    ranked = explain(costs([1, 0, 0], [0.6, 0, 0.4]), "35", ANY, ())
    assert [each.landed for each in ranked] == [{0, 1}, {0}]
    assert in_doubt(ranked) == {1}


def test_a_die_that_only_the_runner_up_counts_is_asked_about_too():
    assert in_doubt(explain(costs([0.3, 0, 0.7]), "5", ANY, ())) == {0}


@pytest.mark.parametrize(("expected", "landed"), [({1}, {0}), ({2}, {0, 1})])
def test_the_expected_count_settles_a_close_call(expected, landed):
    ranked = explain(costs([1, 0, 0], [0.5, 0, 0.5]), "35", Expectation(frozenset(expected)), ())
    assert (ranked[0].landed, in_doubt(ranked)) == (landed, set())


def test_the_expected_count_does_not_overrule_clear_evidence():
    assert explain(costs([1, 0], [1, 0], [0.0001, 0.9999]), "352", Expectation(frozenset({3})), ())[
        0
    ].landed == {0, 1}


def test_what_was_there_all_along_is_in_no_throw():
    assert explain(costs([1, 0], [1, 0]), ["3", None], Expectation(frozenset({2})), ())[0].landed == {0}


def test_a_table_strewn_with_doubtful_things_is_still_explained():
    best = explain(costs(*[[0.9, 0.1]] * 20, *[[0.05, 0.95]] * 20), "1" * 20 + "2" * 20, ANY, ())[0]
    assert best.landed <= set(range(20))
    assert len(best.landed) >= 19
