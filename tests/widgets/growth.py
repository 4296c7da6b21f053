"""The frames that an explorer offers while it works, whichever of them the screen has time for."""

from unittest.mock import patch

from lecture_lib.display.explorer import Settings


def frames(make, **settings):
    """Calls the `compute` that `make` hands to Explorer."""
    with patch(f"{make.__module__}.Explorer") as explorer:
        make()
    _, _, compute, _ = explorer.call_args.args
    return compute(Settings(**settings))
