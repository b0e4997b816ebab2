import pytest
from explorer_page import phone_page, visitor


@pytest.fixture(scope="module")
def phone():
    with phone_page() as page:
        yield page


@pytest.fixture
def visit(phone, tmp_path):
    with visitor(phone, tmp_path) as open_page:
        yield open_page
