import pytest
from support.desks import with_stills
from support.synthetic import first_cut, synthetic_material


@pytest.fixture(scope="session")
def material(cache, tmp_path_factory):
    return with_stills(synthetic_material(cache), tmp_path_factory.mktemp("stills"))


@pytest.fixture(scope="session")
def cut(material):
    """60 s, with four lines, two cards and a title."""
    return first_cut(material)
