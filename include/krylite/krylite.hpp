// The whole public interface.
#pragma once

#include <krylite/block_cyclic.hpp>
#include <krylite/coefficient.hpp>
#include <krylite/csr.hpp>
#include <krylite/dense.hpp>
#include <krylite/device.hpp>
#include <krylite/elementwise.hpp>
#include <krylite/error.hpp>
#include <krylite/generate.hpp>
#include <krylite/halo.hpp>
#include <krylite/level2.hpp>
#include <krylite/matrix_market.hpp>
#include <krylite/matrix_view.hpp>
#include <krylite/memory.hpp>
#include <krylite/operator.hpp>
#include <krylite/queue.hpp>
#include <krylite/reductions.hpp>
#include <krylite/scalar.hpp>
#include <krylite/selection.hpp>
#include <krylite/solve.hpp>
#include <krylite/tall_skinny.hpp>
#include <krylite/transfer.hpp>
#include <krylite/view.hpp>
