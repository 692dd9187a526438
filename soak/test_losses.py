"""Play, kills, damage, backups, restores and deletions, in any order. Is every game there, whole and once?"""

from collections import Counter

from soak.trials.store_model import StoreModel


def test_no_game_is_lost_doubled_or_wrong(tmp_path_factory, some, seed):
    done = Counter()
    for each in range(1000 * (1 + seed), 1000 * (1 + seed) + some(100)):
        print(f"Seed {each}")
        model = StoreModel(tmp_path_factory.mktemp("losses"), each)
        model.run(30)
        done += model.done
    print(*(f"{times:5} {what}" for what, times in sorted(done.items())), sep="\n")
    assert done["kills during play"] and done["games restored"]
