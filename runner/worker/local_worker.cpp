#include "runner/worker/local_worker.h"

#include <cmath>

#include "conformance/catalogue.h"
#include "conformance/soak/soak.h"
#include "passes/own/own_pass.h"
#include "runner/output/context.h"

namespace rainbench {
namespace {

// Small enough for a report to embed.
Extent picture_size(Extent own) {
  const double scale = std::min(1.0, 1280.0 / std::max(own.width, own.height));
  const auto side = [&](double pixels) { return std::max<std::uint32_t>(1, std::lround(pixels * scale)); };
  return {side(own.width), side(own.height)};
}

}  // namespace

LocalWorker::LocalWorker(Request request, Sources::Warn warn, std::chrono::seconds patience)
    : request_(std::move(request)), sources_(request_.files, std::move(warn)) {
  request_.device.wait_limit = patience;
  if (!request_.suite) left_out_ = settle_suite(request_, context());
}

bench::RowRunner& LocalWorker::row_runner() {
  return row_runner_ ? *row_runner_ : row_runner_.emplace(gpu(), request_.options.suite, sources_);
}

const reports::Context& LocalWorker::context() {
  if (context_) return *context_;
  context_ = context_of(request_.device, gpu().logical());
  context_->write_speed = gpu().bytes_per_second();
  for (const std::string& shader : gpu().replacements()) context_->replacements[shader] = false;
  for (const Pass& pass : all_passes()) {
    if (pass.is_own)
      context_->own_passes.push_back({pass.name, pass.implements != nullptr ? pass.implements->name : "",
                                      pass.bar.text(), shader_digest(pass), reference_digest(pass)});
  }
  return *context_;
}

const conformance::Cases& LocalWorker::cases() {
  if (cases_.empty()) cases_ = conformance::all_cases(request_.options.suite, sources_);
  return cases_;
}

Record LocalWorker::run(const Task& task) {
  if (task.kind == Task::Kind::time)
    return std::visit([](const auto& row) { return Record(row); }, row_runner().attempt(task.row));
  if (task.kind == Task::Kind::draw) return draw(task);
  if (task.kind == Task::Kind::soak)
    return run_case(conformance::case_of(conformance::parse_recipe(task.job)));
  const auto named = std::ranges::find(cases(), task.name, &conformance::Case::name);
  if (named == cases().end()) throw std::logic_error("there is no case " + task.name);
  return run_case(*named);
}

reports::CaseResult LocalWorker::run_case(const conformance::Case& test) {
  if (!session_)
    session_.emplace(conformance::Session{gpu(), request_.options.suite, sources_, request_.out});
  return conformance::run_case(test, *session_);
}

Record LocalWorker::draw(const Task& task) {
  const auto draw_it = [&](conformance::Trial& trial) {
    const bench::RowSpec& row = task.row;
    const Job job = sources_.job(*row.pass, row.settings, picture_size(*row.size), row.format);
    write_colour(std::filesystem::path(request_.out) / task.picture().path,
                 to_image(trial.run(*row.pass, job, row.variant).at(row.pass->shown_stage(job.settings))),
                 Transfer::srgb);
  };
  const reports::CaseResult result = run_case({task.name, draw_it});
  return result.status == reports::Status::pass ? Record(task.picture()) : result;
}

}  // namespace rainbench
