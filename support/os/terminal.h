#pragma once

#include <string>

// The standard streams, and the shell behind them: a POSIX one on Linux, and cmd.exe on Windows.
namespace rainbench::os {

// On Linux, makes a write to a closed pipe, or past the file size limit, fail where it would end the process,
// and puts the null device in place of a closed stream, whose number a file or channel would otherwise take.
// On Windows, makes the streams carry UTF-8 unchanged.
void prepare_standard_streams();

// Whether the write that has just failed went to a pipe with no reader.
bool reader_has_left();

// Whether standard error is a terminal that can erase a line.
bool progress_goes_to_terminal();

// Quoted if it needs to be.
std::string shell_word(const std::string& word);

// What goes before a command to run it with this variable.
std::string shell_variable(const std::string& name, const std::string& value);

}  // namespace rainbench::os
