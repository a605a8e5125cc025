#pragma once

namespace bench {

// What tasks that submit tasks have in common. One that captures only a reference to this and a
// number fits inside a std::function, and so spares the pools that use those an allocation.
template <class State, class Sink>
struct relay {
  State* state;
  Sink* sink;
};

// It lasts until the next call, and so outlives the burst's body, as the tasks do.
template <class State, class Sink>
const relay<State, Sink>& relay_for(State& state, Sink& sink) {
  static relay<State, Sink> latest;
  latest = {&state, &sink};
  return latest;
}

}  // namespace bench
