import pytest

from tests.support.cli import commit_all

SHOP = {
    "shop/cart.py": '''
        class Cart:
            def ‹total›total(self):
                """Adds up the prices, in cents."""
                return sum(self.prices)

        class GiftCart(Cart):
            def total(self):
                return 0

        def _forgotten():
            return "\x1b[31m"
    ''',
    "shop/checkout.py": """
        from shop.cart import Cart

        def checkout(cart: Cart):
            return "é😀", cart.total()

        def main():
            checkout(Cart())

        main()
    """,
    "tests/test_checkout.py": """
        from shop.checkout import checkout

        def test_checkout():
            checkout(None)
    """,
}


@pytest.fixture
def root(project):
    commit_all(project.write(SHOP).root)
    return project.root
