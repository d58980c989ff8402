#include "bindings.hpp"

namespace koine::python {
namespace {

void wait_for_event(const Event& event) {
  await_interruptibly(event);
  TrackedQueue::release_unused();
  event.wait();
}

Event record(const QueueHandle& self, bool is_timed) {
  if (self.tracked->is_being_recorded()) {
    throw Error{
        Error::Code::unsupported,
        "cannot record an event while the stream is being captured into a CUDA or HIP graph"};
  }
  return self.tracked->queue().record(is_timed ? Timing::on : Timing::off);
}

}  // namespace

void bind_queues(nb::module_& module) {
  nb::class_<Event>{module, "Event"}
      .def("wait", wait_for_event)
      .def("is_complete", &Event::is_complete)
      .def("since", [](const Event& end, const Event& start) {
        await_interruptibly(start);
        await_interruptibly(end);
        return end.since(start).count();
      });

  nb::class_<QueueHandle>{module, "Queue"}
      .def("_open",
           [](QueueHandle& self) {
             self.tracked = std::make_shared<TrackedQueue>(Queue{self.tracked->queue().device()});
           })
      .def("__init__",
           [](QueueHandle* self, const Device& device) {
             new (self) QueueHandle{TrackedQueue::default_for(device)};
           })
      .def(
          "_adopt",
          [](QueueHandle& self, std::uintptr_t stream, nb::handle owner) {
            self.tracked = TrackedQueue::of_stream(self.tracked->queue().device(),
                                                   native::Handle{stream}, owner);
          },
          nb::arg(), nb::arg().none())
      .def("_wait",
           [](const QueueHandle& self) {
             SharedQueue { self.tracked } -> wait();
           })
      .def("_record", record)
      .def("_wait_for", [](const QueueHandle& self,
                           const Event& event) { self.tracked->queue().wait_for(event); })
      .def("_stream", [](const QueueHandle& self) {
        return static_cast<std::uintptr_t>(self.tracked->share_stream());
      });
}

}  // namespace koine::python
