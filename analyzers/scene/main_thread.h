#pragma once

#include "analyzers/model/scene.h"

// Many a `main` waits until the program ends. Its stack alone does not always tell it from one that waits for a result.
namespace dumpsleuth {

// Whether only a listening socket would tell.
bool may_be_server(const Scene& scene, const Thread& main);
// Whether a call in its stack says so, and it is not itself stopping the server. Any thread may stand in for `main`.
bool awaits_end_of_server(const Thread& thread);
// Whether `main` has handed a library a job and waits in there, and the library runs the application on this thread.
bool runs_job_of(const Thread& main, const Thread& thread);
// Whether it is a `main` in a wait that may rightly last for as long as others work.
bool may_await_whole_program(const Thread& thread);
// Whether the object that it waits on says so by itself.
bool waits_for_a_close(const Thread& thread);

}  // namespace dumpsleuth
