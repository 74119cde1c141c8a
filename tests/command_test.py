"""The krylite command, run as a user runs it. KRYLITE names the program."""

import gzip
import json
import os
import pty
import subprocess
import tempfile
import unittest
from pathlib import Path

KRYLITE = str(Path(os.environ["KRYLITE"]).resolve())
SYMMETRIC = "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 2\n2 1 -1\n2 2 2\n"


def array(rows, cols, *values, field="real"):
    lines = [f"%%MatrixMarket matrix array {field} general", f"{rows} {cols}", *map(str, values)]
    return "\n".join(lines) + "\n"


class Command(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.write("a.mtx", SYMMETRIC)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def krylite(self, *arguments, status=0, **options):
        done = subprocess.run(
            [KRYLITE, *arguments], cwd=self.folder, capture_output=True, text=True, **options
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def report(self, *arguments, **options):
        return json.loads(self.krylite(*arguments, "--json", **options).stdout)

    def test_info(self):
        info = self.report("info", "a.mtx")
        self.assertEqual((info["rows"], info["cols"], info["nnz"]), (2, 2, 4))
        self.assertAlmostEqual(info["frobenius_norm"], 10**0.5)
        self.assertEqual(self.report("info", "/dev/stdin", input=SYMMETRIC)["nnz"], 4)
        self.assertRegex(self.krylite("info", "poisson3d:10").stdout, r"nnz +6400\n")

    def test_file_name_stays_text_in_json(self):
        name = 'a "b"\\\n.mtx'
        self.write(name, SYMMETRIC)
        self.assertEqual(self.report("info", name)["matrix"], name)

    def test_multiply(self):
        self.write("x.mtx", array(2, 2, 1, 0, 1, 1))
        self.krylite("multiply", "a.mtx", "x.mtx", "-o", "y.mtx.gz", "--format", "csr")
        written = gzip.decompress((self.folder / "y.mtx.gz").read_bytes()).decode()
        self.assertEqual(written, array(2, 2, 2, -1, 1, 1))

    def test_sparse_product(self):
        banner = "%%MatrixMarket matrix coordinate real general\n"
        self.write("r.mtx", banner + "2 3 3\n1 3 5\n2 3 10\n2 1 7\n")
        report = self.report("multiply", "a.mtx", "r.mtx", "-o", "c.mtx")
        self.assertEqual([report[f"result_{key}"] for key in ("rows", "cols", "nnz")], [2, 3, 4])
        written = (self.folder / "c.mtx").read_text()
        self.assertEqual(written, banner + "2 3 4\n1 1 -7\n1 3 0\n2 1 14\n2 3 15\n")

        self.krylite("multiply", "r.mtx", "r.mtx", "-o", "c.mtx", "--transpose")
        written = (self.folder / "c.mtx").read_text()
        self.assertEqual(written, banner + "3 3 4\n1 1 49\n1 3 70\n3 1 70\n3 3 125\n")

    def test_every_format_and_the_transpose(self):
        self.write("r.mtx", "%%MatrixMarket matrix coordinate real general\n2 3 2\n1 3 5\n2 1 7\n")
        self.write("x.mtx", array(3, 1, 1, 2, 3))
        self.write("t.mtx", array(2, 1, 1, 2))
        sizes = self.report("info", "r.mtx")
        self.assertEqual((sizes["ell_bytes"], sizes["ellrt_bytes"]), (24, 200))
        for name in ("csr", "csr5", "ellpack", "ell", "ellrt", "sell"):
            self.assertGreater(sizes[f"{name}_bytes"], 0)
            options = ("-o", "y.mtx", "--format", name)
            self.krylite("multiply", "r.mtx", "x.mtx", *options)
            self.assertEqual((self.folder / "y.mtx").read_text(), array(2, 1, 15, 7))
            self.krylite("multiply", "r.mtx", "t.mtx", "--transpose", *options)
            self.assertEqual((self.folder / "y.mtx").read_text(), array(3, 1, 14, 0, 5))
        done = self.krylite("multiply", "r.mtx", "x.mtx", "--transpose", "-o", "y.mtx", status=2)
        self.assertIn("A is 2x3 before it is transposed, but X has 3 rows", done.stderr)

    def test_real_matrix_times_complex_vector(self):
        self.write("x.mtx", array(2, 1, "1 1", "0 3", field="complex"))
        done = self.krylite("multiply", "a.mtx", "x.mtx", "-o", "/dev/stdout")
        self.assertEqual(done.stdout, array(2, 1, "2 -1", "-1 5", field="complex"))

    def test_solve_for_ones(self):
        for device in ("auto", "cpu"):
            result = self.report("solve", "poisson3d:12", "--device", device)
            self.assertTrue(result["converged"])
            self.assertLessEqual(result["residual"], 1e-8)
            self.assertLess(result["error"], 1e-6)
        self.assertEqual(result["device"], "cpu")

    def test_solve_with_files(self):
        self.write("b.mtx", array(2, 1, 0, 3))
        self.assertNotIn("error", self.report("solve", "a.mtx", "-b", "b.mtx", "-o", "x.mtx"))
        x = (self.folder / "x.mtx").read_text().split()[-2:]
        self.assertEqual([round(float(value), 9) for value in x], [1, 2])

    def test_not_converged(self):
        result = self.report("solve", "poisson3d:12", "--max-iterations", "3", status=1)
        self.assertEqual((result["converged"], result["iterations"]), (False, 3))
        self.assertEqual(result["reason"], "iteration limit")

    def test_errors(self):
        self.write("bad.mtx", SYMMETRIC.replace("-1", "-1,5"))
        self.write("three.mtx", array(3, 1, 1, 2, 3))
        self.write("y.mtx", "precious")
        for arguments, message in [
            ([], "Usage"),
            (["invert"], "invert"),
            (["info"], "A is required"),
            (["info", "absent.mtx"], "absent.mtx: cannot open"),
            (["info", "bad.mtx"], "bad.mtx:4: the value"),
            (["info", "poisson3d"], "poisson3d:100"),
            (["info", "poison3d:9"], "the names are"),
            (["info", "poisson3d:5000"], "125000000000 rows"),
            (["info", "a.mtx", "--device", "tpu"], "tpu"),
            (["multiply", "a.mtx", "three.mtx", "-o", "y.mtx"], "A is 2x2 but X has 3 rows"),
            (["solve", "a.mtx", "-b", "three.mtx", "-o", "y.mtx"], "b is 3x1"),
            (["multiply", "a.mtx", "a.mtx", "-o", "y.mtx", "--format", "ell"], "stored as csr"),
            (["solve", "three.mtx"], "square"),
            (["solve", "a.mtx", "--tolerance", "-1"], "tolerance"),
            (["solve", "a.mtx", "-o", "absent/x.mtx"], "cannot write"),
        ]:
            with self.subTest(arguments):
                self.assertIn(message, self.krylite(*arguments, status=2).stderr)
        self.assertEqual((self.folder / "y.mtx").read_text(), "precious")

    def test_absent_gpu_is_an_error_only_when_asked_for(self):
        hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
        done = self.krylite("solve", "a.mtx", "--device", "gpu", status=2, env=hidden)
        self.assertIn("gpu:0 is not available", done.stderr)
        self.assertEqual(self.report("solve", "a.mtx", env=hidden)["device"], "cpu")

    def test_progress_appears_only_on_a_terminal(self):
        self.assertEqual(self.krylite("solve", "poisson3d:12").stderr, "")
        screen, terminal = pty.openpty()
        command = [KRYLITE, "solve", "poisson3d:12"]
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
        os.close(terminal)
        self.assertRegex(os.read(screen, 4096), rb"iteration \d+ +residual")
        os.close(screen)

    def test_help(self):
        self.assertIn("elasticity3d", self.krylite("--help").stdout)
        self.assertIn("--max-iterations", self.krylite("solve", "--help").stdout)


if __name__ == "__main__":
    unittest.main()
