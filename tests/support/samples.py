"""One small program in each language, for faults that concern them all.

`Shop.pay` delegates to `Till.pay`, after a string with an accent and an emoji. `TYPING` stands
where a statement could.
"""

from textwrap import dedent

_SAMPLES = {
    "shop.py": """
        # a comment
        def first(amount):
            TYPING
            return amount

        class Till:
            def ‹till›pay(self, note): ...

        class Shop:
            till: Till
            def ‹shop›pay(self):
                note = "é😀"; self.till.‹use›pay(note)
    """,
    "shop.js": """
        // a comment
        function first(amount) {
          TYPING
          return amount;
        }
        class Till {
          ‹till›pay(note) {}
        }
        class Shop {
          till = new Till();
          ‹shop›pay() {
            const note = "é😀"; this.till.‹use›pay(note);
          }
        }
    """,
    "shop.ts": """
        // a comment
        function first(amount: number) {
          TYPING
          return amount;
        }
        class Till {
          ‹till›pay(note: string) {}
        }
        class Shop {
          constructor(private till: Till) {}
          ‹shop›pay() {
            const note = "é😀"; this.till.‹use›pay(note);
          }
        }
    """,
    "shop.go": """
        // a comment
        package shop

        func first(amount int) int {
            TYPING
            return amount
        }

        type Till struct{}

        func (t Till) ‹till›pay(note string) {}

        type Shop struct{ till Till }

        func (s Shop) ‹shop›pay() {
            note := "é😀"; s.till.‹use›pay(note)
        }
    """,
    "lib.rs": """
        // a comment
        fn first(amount: i32) -> i32 {
            TYPING
            amount
        }
        struct Till;
        impl Till {
            fn ‹till›pay(&self, note: &str) {}
        }
        struct Shop { till: Till }
        impl Shop {
            fn ‹shop›pay(&self) {
                let note = "é😀"; self.till.‹use›pay(note);
            }
        }
    """,
    "Shop.java": """
        // a comment
        class Till {
            int first(int amount) {
                TYPING
                return amount;
            }
            void ‹till›pay(String note) {}
        }
        class Shop {
            Till till;
            void ‹shop›pay() {
                String note = "é😀"; till.‹use›pay(note);
            }
        }
    """,
    "shop.kt": """
        // a comment
        fun first(amount: Int): Int {
            TYPING
            return amount
        }
        class Till {
            fun ‹till›pay(note: String) {}
        }
        class Shop(val till: Till) {
            fun ‹shop›pay() {
                val note = "é😀"; till.‹use›pay(note)
            }
        }
    """,
    "Shop.cs": """
        // a comment
        class Till {
            int first(int amount) {
                TYPING
                return amount;
            }
            public void ‹till›pay(string note) {}
        }
        class Shop {
            Till till;
            void ‹shop›pay() {
                var note = "é😀"; till.‹use›pay(note);
            }
        }
    """,
    "shop.c": """
        // a comment
        int first(int amount) {
            TYPING
            return amount;
        }
        struct till { void (*‹till›pay)(const char *); };
        void ‹shop›pay(struct till *till) {
            const char *note = "é😀"; till->‹use›pay(note);
        }
    """,
    "shop.cpp": """
        // a comment
        int first(int amount) {
            TYPING
            return amount;
        }
        struct Till {
            void ‹till›pay(const char *note) {}
        };
        struct Shop {
            Till till;
            void ‹shop›pay() {
                auto note = "é😀"; till.‹use›pay(note);
            }
        };
    """,
    "shop.php": """
        <?php // a comment
        function first($amount) {
            TYPING
            return $amount;
        }
        class Till {
            function ‹till›pay($note) {}
        }
        class Shop {
            private Till $till;
            function ‹shop›pay() {
                $note = "é😀"; $this->till->‹use›pay($note);
            }
        }
    """,
    "shop.rb": """
        # a comment
        def first(amount)
          TYPING
          amount
        end
        class Till
          def ‹till›pay(note); end
        end
        class Shop
          def initialize
            @till = Till.new
          end
          def ‹shop›pay
            note = "é😀"; @till.‹use›pay(note)
          end
        end
    """,
}

SAMPLE_PATHS = list(_SAMPLES)


def sample(path, typing=""):
    return dedent(_SAMPLES[path].replace("TYPING", typing)).removeprefix("\n")
