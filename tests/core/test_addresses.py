import pytest

from confusion_calculator.core.addresses import site_address
from confusion_calculator.core.errors import InputError


@pytest.mark.parametrize("ending", ["", "/", "/index.html", "/#begin=1&row=1,2", "/?row=1,2", "/ "])
def test_an_address_is_taken_as_it_was_copied(ending):
    assert site_address(f"https://example.org/calc{ending}") == "https://example.org/calc/"


@pytest.mark.parametrize("text", ["", "example.org/calc", "file:///site/", "https://", "http://[::1"])
def test_what_is_no_whole_web_address_is_refused(text):
    with pytest.raises(InputError, match="no site's address"):
        site_address(text)
