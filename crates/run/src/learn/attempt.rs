//! Sends one request that may be valid, and says how far it got.

use adversarial_plan::{
    Answered, Behaviour, Caller, ELSEWHERE, Endpoint, Halt, Meaning, Obstacle, Reply, Session,
    Step, beside, destination, leads_to,
};

use super::Learner;
use crate::binary::CALLED_OUT;

/// The words with which serde says why it cannot read a request.
const PARSER_ERRORS: [&str; 6] = [
    "missing field",
    "invalid type",
    "invalid value",
    "unknown variant",
    "invalid length",
    "did not match",
];

/// The words with which a client says that it cannot reach another service.
const CONNECTION_ERRORS: [&str; 4] = [
    "connection refused",
    "dns error",
    "failed to lookup",
    "error sending request",
];

/// What came of one request.
pub struct Attempt {
    pub result: Result<Answered, Halt>,
    /// What the service says is wrong with it: in its answer, or else in its log.
    pub complaint: String,
    /// Whether it needed another service, which it could not reach.
    pub called_out: bool,
}

impl Attempt {
    pub fn reply(&self) -> Option<&Reply> {
        self.result.as_ref().ok().map(Answered::reply)
    }

    pub fn status(&self) -> Option<u16> {
        self.reply().map(|reply| reply.status)
    }

    pub fn succeeded(&self) -> bool {
        self.reply().is_some_and(Reply::succeeded)
    }

    /// Whether it was refused for who sent it.
    pub fn is_turned_away(&self) -> bool {
        self.reply().is_some_and(Reply::is_turned_away)
    }

    /// How far it got: past the router and the guards, and then past the parser.
    pub fn depth(&self) -> u8 {
        match self.status() {
            None if matches!(self.result, Err(Halt::Stop(_))) => 0,
            Some(405 | 415) => 0,
            _ if self.is_turned_away() => 1,
            _ if PARSER_ERRORS
                .iter()
                .any(|words| self.complaint.contains(words)) =>
            {
                2
            }
            Some(404 | 422) => 3,
            _ => 4,
        }
    }

    /// The same for two answers that differ only in what they echo, and in ids and times.
    pub fn signature(&self) -> String {
        let marks = self
            .result
            .as_ref()
            .map(Answered::marks)
            .unwrap_or_default();
        let complaint = marks
            .iter()
            .fold(self.complaint.clone(), |text, mark| text.replace(mark, ""));
        let words = complaint.split(|c: char| !c.is_alphanumeric() && c != '_');
        let words =
            words.filter(|word| !word.is_empty() && !word.contains(|c: char| c.is_ascii_digit()));
        format!(
            "{:?} {}",
            self.status(),
            Vec::from_iter(words.take(60)).join(" ")
        )
    }

    /// What stands in the way, if this is the best that can be had.
    pub fn obstacle(&self) -> Obstacle {
        match (&self.result, self.status()) {
            (Err(Halt::Crash(_)), _) => Obstacle::Crashes,
            (_, Some(502..=504)) => Obstacle::CallsOut,
            _ if self.called_out => Obstacle::CallsOut,
            (_, Some(405 | 501)) => Obstacle::Unserved,
            (_, Some(500..)) => Obstacle::Errs,
            _ => Obstacle::Refuses,
        }
    }
}

/// The recipe's behaviour, to be changed.
pub fn behaviour(endpoint: &mut Endpoint) -> &mut Behaviour {
    endpoint.behaviour.get_or_insert_default()
}

impl Learner<'_, '_> {
    /// The valid request of an operation that is in the plan, by whoever gets through.
    pub fn valid_step(&self, name: &str) -> Step {
        let caller = self
            .plan
            .operations
            .get(name)
            .and_then(Endpoint::special_caller);
        Step::valid(
            name,
            Caller::Actor(caller.map_or_else(|| self.owner(), str::to_owned)),
        )
    }

    /// Puts a recipe in the plan, and sends it. A redirect counts unless it is to the login.
    pub fn attempt(&mut self, name: &str, recipe: &mut Endpoint) -> Attempt {
        self.plan.operations.insert(name.to_owned(), recipe.clone());
        let attempt = self.send(&self.valid_step(name));
        let redirect = attempt
            .reply()
            .filter(|reply| reply.meaning == Meaning::Redirect && reply.status >= 300);
        let Some(target) = redirect.map(|reply| destination(reply)) else {
            return attempt;
        };
        // Signing out leads to the login too.
        let has_effect =
            recipe.is(|known| known.is_entrance) || self.worker.has_lost_a_session(&self.plan);
        if self.login_page.as_ref() == Some(&target) && !has_effect {
            return attempt;
        }
        let has_left = attempt
            .reply()
            .is_some_and(|reply| leads_to(reply, ELSEWHERE));
        self.expect_redirect(name, recipe, target.clone());
        match attempt.result {
            // A second sign-up would not be the first user's.
            Ok(mut answered) if recipe.is(|known| known.is_entrance) => {
                answered.replies[0].meaning = Meaning::UsualRedirect;
                Attempt {
                    result: Ok(answered),
                    ..attempt
                }
            }
            _ => {
                let again = self.send(&self.valid_step(name));
                // Each object may lead to a place of its own.
                let other = again
                    .reply()
                    .filter(|reply| reply.status < 400 && !reply.succeeded());
                let mut places = [has_left.then(|| ELSEWHERE.into()), beside(&target)]
                    .into_iter()
                    .flatten();
                let Some(place) =
                    places.find(|place| other.is_some_and(|reply| leads_to(reply, place)))
                else {
                    return again;
                };
                self.expect_redirect(name, recipe, place);
                self.send(&self.valid_step(name))
            }
        }
    }

    fn expect_redirect(&mut self, name: &str, recipe: &mut Endpoint, target: String) {
        behaviour(recipe).redirect = Some(target);
        self.plan.operations.insert(name.to_owned(), recipe.clone());
        self.worker.forget_objects();
    }

    /// Sends one step, on objects that are as they were made.
    pub fn send(&mut self, step: &Step) -> Attempt {
        self.worker.focus_on(&step.operation);
        let mut call = || {
            let mut session = Session::new(&self.plan, self.worker);
            session.start(&[step]).and_then(|()| session.call(step))
        };
        let result = match call() {
            Ok(answered) if answered.reply().status == 429 && self.supervisor.may_restart() => {
                call()
            }
            result => result,
        };
        let reply = result.as_ref().map(Answered::reply);
        if reply.is_ok_and(Reply::succeeded) {
            return Attempt {
                result,
                complaint: String::new(),
                called_out: false,
            };
        }
        let log = self.worker.service.log();
        let mut complaint = match reply {
            Ok(reply) => format!("{:.2000}", String::from_utf8_lossy(&reply.body.bytes)),
            Err(halt) => halt.to_string(),
        };
        // Rocket answers with a bare page, and tells only its log.
        let told = log.lines().find_map(|line| {
            PARSER_ERRORS
                .iter()
                .find_map(|words| line.find(words))
                .map(|at| &line[at..])
        });
        if let Some(told) = told.filter(|_| reply.is_ok()) {
            complaint = format!("{told:.300}\n{complaint}");
        }
        let log = log.to_lowercase();
        // A task in the background may log such a line beside any answer.
        let is_logged = reply.is_ok_and(|reply| reply.is_server_error())
            && CONNECTION_ERRORS.iter().any(|words| log.contains(words));
        let called_out = match &result {
            Ok(_) => is_logged || self.worker.service.called_out(),
            Err(halt) => matches!(halt, Halt::Stop(why) if why == CALLED_OUT),
        };
        Attempt {
            result,
            complaint,
            called_out,
        }
    }
}
