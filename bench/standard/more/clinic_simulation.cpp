// Simulates patients who queue at the departments of a clinic, event by event.
// SMALL: 10000
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <queue>
#include <random>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

enum class Kind { Arrival, Finish };

struct Event {
  long time;
  int patient;
  Kind kind;
  bool operator>(const Event &other) const {
    return std::tie(time, patient) > std::tie(other.time, other.patient);
  }
};

struct Patient {
  int urgency = 0;
  long queuedAt = 0, waited = 0;
  std::list<std::string> itinerary;
};

struct Department {
  int idleStaff = 0, longestVisit = 0;
  long treated = 0;
  std::map<int, std::deque<int>> waitingByUrgency;
};

class Clinic {
public:
  void open(const std::string &name, int staff, int longestVisit) {
    departments_[name] = {staff, longestVisit, 0, {}};
    names_.push_back(name);
  }

  void run(int patients) {
    events_.push({0, 0, Kind::Arrival});
    while (!events_.empty()) {
      Event event = events_.top();
      events_.pop();
      now_ = event.time;
      if (event.kind == Kind::Finish) {
        finish(event.patient);
        continue;
      }
      admit(event.patient);
      if (event.patient + 1 < patients)
        events_.push({now_ + static_cast<long>(rng_() % 11), event.patient + 1,
                      Kind::Arrival});
    }
  }

  void report() const {
    for (const auto &[name, department] : departments_)
      std::printf("%s treated %ld\n", name.c_str(), department.treated);
    long total = 0;
    for (const auto &[minutes, count] : waits_)
      total += minutes * count;
    std::printf("closed at %ld, %zu distinct waits, %ld in total\n", now_,
                waits_.size(), total);
  }

private:
  void admit(int id) {
    auto patient = std::make_unique<Patient>();
    patient->urgency = rng_() % 4;
    for (int stops = 1 + rng_() % 4; stops > 0; --stops)
      patient->itinerary.push_back(names_[rng_() % names_.size()]);
    patients_.emplace(id, std::move(patient));
    sendOn(id);
  }

  void sendOn(int id) {
    Patient &patient = *patients_.at(id);
    if (patient.itinerary.empty()) {
      ++waits_[patient.waited];
      patients_.erase(id);
      return;
    }
    patient.queuedAt = now_;
    Department &department = departments_.at(patient.itinerary.front());
    department.waitingByUrgency[patient.urgency].push_back(id);
    callNext(department);
  }

  void callNext(Department &department) {
    if (department.idleStaff == 0 || department.waitingByUrgency.empty())
      return;
    auto line = department.waitingByUrgency.begin();
    int id = line->second.front();
    line->second.pop_front();
    if (line->second.empty())
      department.waitingByUrgency.erase(line);
    --department.idleStaff;
    Patient &patient = *patients_.at(id);
    patient.waited += now_ - patient.queuedAt;
    long duration = 1 + rng_() % department.longestVisit;
    events_.push({now_ + duration, id, Kind::Finish});
  }

  void finish(int id) {
    std::list<std::string> &itinerary = patients_.at(id)->itinerary;
    Department &department = departments_.at(itinerary.front());
    itinerary.pop_front();
    ++department.idleStaff;
    ++department.treated;
    callNext(department);
    sendOn(id);
  }

  std::mt19937 rng_{105};
  long now_ = 0;
  std::priority_queue<Event, std::vector<Event>, std::greater<Event>> events_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, Department> departments_;
  std::unordered_map<int, std::unique_ptr<Patient>> patients_;
  std::map<long, long> waits_;
};

int main(int argc, char **argv) {
  Clinic clinic;
  clinic.open("radiology", 8, 122);
  clinic.open("laboratory", 5, 76);
  clinic.open("orthopaedic surgery", 20, 310);
  clinic.open("pharmacy", 2, 29);
  clinic.run(argc > 1 ? std::atoi(argv[1]) : 500000);
  clinic.report();
}
