"""The small project that every editor opens."""

import subprocess

FILES = {
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
    "shop/__init__.py": "",
    "shop/prices.py": '''\
def add_tax(amount):
    """Add the sales tax to a net amount."""
    return round(amount * 1.2, 2)


def remove_tax(amount):
    """Take the sales tax off a gross amount."""
    return round(amount / 1.2, 2)


def _legacy_discount(amount):
    return amount - 5
''',
    # The accent and the emoji move the column differently in each position encoding.
    "shop/cart.py": """\
from shop.prices import add_tax


class Cart:
    def __init__(self, amounts):
        self.amounts = amounts

    def total(self):
        return {"é🛒": add_tax(sum(self.amounts))}
""",
    # The folder's name needs escaping in URIs, in HTML and on a command line.
    "scripts/50% <b>off/checkout.py": """\
from shop.cart import Cart


def checkout(amounts):
    return Cart(amounts).total()


if __name__ == "__main__":
    checkout([1])
""",
    "shop/mail.py": '''\
def send_receipt(address, outbox):
    """Email the customer a confirmation of their order."""
    outbox.append((address, "Thank you"))
''',
    "tests/test_cart.py": """\
from shop.cart import Cart


def test_total():
    assert Cart([10]).total()
""",
    "tests/test_mail.py": """\
from shop.mail import send_receipt


def test_receipt():
    send_receipt("a@example.com", [])
""",
}


def create(root):
    """Commit the project at `root`, then change `send_receipt` without committing."""
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Start"]):
        subprocess.run([*git, *arguments], cwd=root, check=True, capture_output=True)
    mail = root / "shop/mail.py"
    mail.write_text(mail.read_text().replace("Thank you", "Thanks"))
    return root
