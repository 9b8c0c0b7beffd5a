import pytest

from cqs_lsp.search.embedding.model import Choice, find_model
from cqs_lsp.workspace.settings import DEFAULT_MODEL, Settings

SHOP = {
    "shop/cart.py": '''
        from shop.money import round_to_cents


        class Cart:
            """What a customer is about to buy."""

            def total(self):
                """Sum of the line prices."""
                return round_to_cents(sum(line.price for line in self.lines))

            def apply_coupon(self, code):
                self.discount = COUPONS[code]


        class GiftCart(Cart):
            def total(self):
                return 0


        def checkout(cart: Cart):
            return cart.total()
        ''',
    "shop/money.py": """
        def round_to_cents(amount):
            return round(amount, 2)


        def parseHTTPHeaders(text):
            return dict(line.split(": ") for line in text.splitlines())
        """,
    "shop/net.py": """
        import time


        def with_backoff(action, attempts=5):
            for n in range(attempts):
                try:
                    return action()
                except OSError:
                    time.sleep(2**n)
        """,
    "web/Login.java": """
        class Login {
            boolean verifyPassword(String given, byte[] hash) {
                return Arrays.equals(bcrypt(given), hash);
            }
        }
        """,
    "tests/test_cart.py": """
        def test_apply_coupon():
            cart.apply_coupon("coupon")
            assert cart.discount
        """,
    "docs/guide.md": """
        # Guide

        ## Coupons

        A coupon lowers the price once.

        ## Shipping

        Parcels leave on Mondays.
        """,
    "deploy.yaml": "replicas: 3\nregion: antarctica\n",
}


@pytest.fixture
def shop(project):
    return project.write(SHOP)


@pytest.fixture
def names(project):
    """Runs a command and gives its results' names."""

    def run(command, **arguments):
        return [
            found["name"] for found in project.command(f"cqs.{command}", **arguments)["results"]
        ]

    return run


@pytest.fixture
def model(own_cache, monkeypatch):
    """Turns the default model on. The first use downloads it."""
    monkeypatch.delenv("CQS_MODEL")
    return find_model(Choice.of(Settings(model=DEFAULT_MODEL)), quantized=True)
