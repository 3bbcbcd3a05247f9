#pragma once

#include <cstddef>
#include <cstdint>

// Input beyond one of these is refused. docs/limits.md lists them for users.
namespace dumpsleuth::limits {

// Any input
inline constexpr std::size_t kPackingDepth = 8;
inline constexpr std::size_t kArchiveMembers = 20'000;
// A compressed file may unpack to so many bytes plus so many times its own size. Heaps can be mostly zeros.
inline constexpr std::uint64_t kUnpackedHeapBytes = 1ULL << 30;
inline constexpr std::uint64_t kHeapExpansion = 1'100;
inline constexpr std::uint64_t kUnpackedOtherBytes = 512ULL << 20;
inline constexpr std::uint64_t kOtherExpansion = 100;
inline constexpr std::uint64_t kPipedHeapBytes = 1ULL << 40;
inline constexpr std::uint64_t kPipedOtherBytes = 2ULL << 30;
// Not a refusal: what one input unpacks beyond this goes to a temporary file.
inline constexpr std::uint64_t kUnpackedBytesInMemory = 16ULL << 20;

// Thread dumps
inline constexpr std::size_t kDumpsPerFile = 100'000;
inline constexpr std::size_t kThreadsPerFile = 5'000'000;
inline constexpr std::size_t kFramesPerStack = 1'000'000;
inline constexpr std::size_t kThreadDumpLineBytes = 65'536;  // A longer line is read only as a thread's header.
inline constexpr std::size_t kPastedBytes = 32U << 20;  // In a larger text, HTML and an editor's quotes are not undone.

// hprof
inline constexpr std::size_t kClassDepth = 1'000;
inline constexpr std::size_t kInheritedFields = 50'000'000;  // Summed over all classes.
inline constexpr std::size_t kHeapSegments = 2'000'000;
inline constexpr std::size_t kGraphObjects = 1'000'000'000;  // For the analysis of memory.
inline constexpr std::size_t kGraphReferences = 3'000'000'000;
inline constexpr std::size_t kNameBytes = 65'535;  // The JVM's own limit.

// JSON
inline constexpr std::size_t kJsonDepth = 64;
inline constexpr std::size_t kJsonDocumentBytes = 1ULL << 30;

// HTML
inline constexpr std::size_t kHtmlDepth = 512;

// MAT exports
inline constexpr std::size_t kMatExportBytes = 256U << 20;
inline constexpr std::size_t kMatColumns = 200;
inline constexpr std::size_t kMatCells = 20'000'000;  // In one table.
inline constexpr std::size_t kMatPathSteps = 32;
inline constexpr std::size_t kMatObjects = 1'000'000;  // In all exports together.

}  // namespace dumpsleuth::limits
