import pytest

from soak.trials.store_model import StoreModel


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("seed", range(2))
def test_play_kills_damage_backups_and_restores_in_any_order_lose_no_game(tmp_path, seed):
    model = StoreModel(tmp_path, seed)
    model.run(16)
    assert model.done["kills during play"]
    assert model.done["restores"]
    assert any(what.startswith("damage") for what in model.done)
