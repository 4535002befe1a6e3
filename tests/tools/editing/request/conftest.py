import pytest
from support.directing import laid_out
from support.synthetic import synthetic_material

from beat_trailer.messages.conversation import Memory
from beat_trailer.tools.editing.request.context import Context


@pytest.fixture(scope="session")
def context(cache):
    material = synthetic_material(cache)
    return Context(laid_out(material), None, Memory(), material)
