// The command line of `krylite`.
#include <csignal>
#include <cstdio>
#include <exception>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <krylite/generate.hpp>

#include "commands.hpp"
#include "formats.hpp"

namespace krylite::cli {
namespace {

std::string footer() {
  std::string text =
      "A is a Matrix Market file, plain or gzipped, or a generated matrix written as NAME:N:\n";
  for (const generator_info& g : generators()) {
    text += fmt::format("  {:<14}{}\n", g.name, g.description);
  }
  return text +
         "\nExamples:\n"
         "  krylite info a.mtx.gz\n"
         "  krylite multiply a.mtx x.mtx -o y.mtx\n"
         "  krylite solve poisson3d:200\n"
         "  krylite solve a.mtx -b b.mtx -o x.mtx --tolerance 1e-10\n"
         "\nExit status: 0 done, 1 not converged, 2 bad input or any other error.";
}

int run(int argc, char** argv) {
  CLI::App app("Sparse linear algebra at memory speed, on an NVIDIA GPU or the CPU.", "krylite");
  app.set_version_flag("--version", "krylite " KRYLITE_VERSION);
  app.require_subcommand(0, 1);
  app.footer(footer());

  arguments given;
  std::string where = "auto";
  const auto add_command = [&](const char* name, const char* description) {
    CLI::App* command = app.add_subcommand(name, description);
    command->add_option("A", given.matrix, "The matrix: a file or NAME:N")->required();
    command->add_option("--device", where, "Where to compute; auto takes a GPU if there is one")
        ->check(CLI::IsMember({"auto", "cpu", "gpu"}))
        ->capture_default_str();
    command->add_flag("--json", given.json, "Print the report as one JSON object");
    return command;
  };

  const CLI::App* info = add_command("info", "Describe a matrix");

  CLI::App* multiply = add_command("multiply", "Compute Y = A X");
  multiply->add_option("X", given.operand, "An array file, or a coordinate file for a sparse Y")
      ->required();
  multiply->add_option("-o,--output", given.output, "The file for Y; gzipped if it ends in .gz")
      ->required();
  multiply->add_flag("--transpose", given.transpose, "Compute Y = A^T X, with no conjugation");
  multiply->add_option("--format", given.format, "How A is stored for the product")
      ->check(CLI::IsMember(format_names()))
      ->capture_default_str();

  CLI::App* solve = add_command("solve", "Solve A x = b for a symmetric or Hermitian definite A");
  solve->add_option("-b,--rhs", given.operand,
                    "The file with b; without it b is A times ones, and the error of x is shown");
  solve->add_option("-o,--output", given.output, "The file for x; gzipped if it ends in .gz");
  solve->add_option("--method", "Conjugate gradients with a Jacobi preconditioner")
      ->type_name("TEXT")
      ->check(CLI::IsMember({"auto", "cg"}))
      ->default_str("auto");
  solve
      ->add_option("--tolerance", given.solver.tolerance,
                   "Bound on the true residual relative to b, both plain and divided by the "
                   "diagonal")
      ->default_str("1e-8");
  solve->add_option("--max-iterations", given.solver.max_iterations,
                    "By default 10 for each row, and at least 1000");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& problem) {
    return app.exit(problem) == 0 ? exit_done : exit_error;
  }
  if (app.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app.help());
    return exit_error;
  }

  queue q(where == "auto" ? device::preferred() : where == "gpu" ? device::gpu() : device::cpu());
  if (info->parsed()) return run_info(q, given);
  return multiply->parsed() ? run_multiply(q, given) : run_solve(q, given);
}

}  // namespace
}  // namespace krylite::cli

int main(int argc, char** argv) try {
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails the write, which cleans up
  return krylite::cli::run(argc, argv);
} catch (const std::exception& problem) {
  std::fprintf(stderr, "krylite: %s\n", problem.what());
  return krylite::cli::exit_error;
}
