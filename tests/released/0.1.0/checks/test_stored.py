"""Writes that this release left in the state folder: `emma` waits, and `dune` is approved."""

import os
import shutil

from support import PROJECT, Case, text


class Stored(Case):
    def setUp(self) -> None:
        super().setUp()
        # The copies are new, and a file's age is its clock.
        self.folder = self.home / ".local/state/library/confirmations"
        shutil.copytree(PROJECT / "confirmations", self.folder, copy_function=shutil.copyfile)
        self.folder.chmod(0o700)
        for file in self.folder.iterdir():
            file.chmod(0o600)

    def lend(self, book: str, *flags: str) -> str:
        return text(self.host(*flags).call("lend_book", id=book))

    def test_the_approved_write_passes_once(self) -> None:
        self.assert_says(self.lend("dune", "--rows", "6"), "Needs confirmation:")
        self.assertIn("on-loan", self.lend("dune"))
        self.assert_says(self.lend("dune"), "Needs confirmation:")

    def test_the_waiting_write_can_be_approved(self) -> None:
        screen = self.terminal("approve", typing="y")
        self.assert_says(screen, "", "Lend emma for 14 days from home?", "The book leaves the shelf.")
        self.assertNotIn("dune", screen)
        self.assertIn("on-loan", self.lend("emma"))

    def test_the_waiting_write_keeps_its_id_and_needs_its_yes(self) -> None:
        [waiting] = self.folder.glob("*.waiting")
        self.assert_says(self.lend("emma"), "Needs confirmation:", f"approve {waiting.name[:8]}")

    def test_an_old_approval_has_expired(self) -> None:
        [approved] = self.folder.glob("*.approved")
        os.utime(approved, (0, 0))
        self.assert_says(self.lend("dune"), "Needs confirmation:")
