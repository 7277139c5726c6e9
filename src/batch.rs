//! Working through a stream in parallel, with results in the stream's order.

use std::collections::VecDeque;
use std::num::NonZero;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use rayon::ThreadPoolBuildError;

use crate::search::thread_pool;

/// How far each worker may run ahead of a slow item. It bounds the memory in use.
const LOOKAHEAD: usize = 64;

/// How many jobs of `threads` threads each the machine can run at once.
pub fn default_jobs(threads: usize) -> usize {
    (std::thread::available_parallelism().map_or(1, NonZero::get) / threads).max(1)
}

/// Runs `work` on each item, with one thread for each of the `workers`, and passes the results to
/// `deliver` on the caller's thread. If `items` fails, the items before that are still delivered.
pub fn in_order<W: Send, T: Send, U: Send, E: From<ThreadPoolBuildError>>(
    workers: Vec<W>,
    items: impl Iterator<Item = Result<T, E>>,
    work: impl Fn(&mut W, T) -> U + Sync,
    deliver: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    let window = LOOKAHEAD * workers.len();
    let (queue, jobs) = unbounded::<(T, Sender<U>)>();
    let (work, jobs) = (&work, &jobs);
    thread_pool(workers.len())?.in_place_scope(|scope| {
        for mut worker in workers {
            scope.spawn(move |_| {
                for (item, reply) in jobs {
                    // Nobody is listening once the caller has failed.
                    let _ = reply.send(work(&mut worker, item));
                }
            });
        }
        let start = move |item| {
            let (reply, result) = bounded(1);
            let _ = queue.send((item, reply));
            result
        };
        let outcome = feed(items.map(move |item| item.map(&start)), window, deliver);
        jobs.try_iter().for_each(drop);
        outcome
    })
}

/// Keeps up to `window` results on their way, and delivers each as soon as its turn has come.
fn feed<U, E>(
    started: impl Iterator<Item = Result<Receiver<U>, E>>,
    window: usize,
    mut deliver: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    let mut failure = Ok(());
    let mut started = started.map_while(|item| item.map_err(|error| failure = Err(error)).ok());
    let mut pending: VecDeque<_> = started.by_ref().take(window).collect();
    let mut is_open = pending.len() == window;
    // No result comes from a worker that has panicked, and the scope then passes the panic on.
    while let Some(Ok(result)) = pending.pop_front().as_ref().map(Receiver::recv) {
        deliver(result)?;
        let next = is_open.then(|| started.next()).flatten();
        is_open = next.is_some();
        pending.extend(next);
    }
    failure
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::error::Error;
    use std::time::Duration;

    use super::*;

    type Failure = Box<dyn Error>;

    #[test]
    fn results_keep_their_order_up_to_a_failure_of_the_source() {
        let items = (0..).map(|item| if item == 500 { Err("unreadable".into()) } else { Ok(item) });
        let dawdle = |(): &mut (), item: u64| {
            std::thread::sleep(Duration::from_micros(200 * (item % 3)));
            item
        };
        let mut seen = Vec::new();
        let outcome: Result<(), Failure> = in_order(vec![(); 3], items, dawdle, |item| {
            seen.push(item);
            Ok(())
        });
        assert_eq!(outcome.unwrap_err().to_string(), "unreadable");
        assert_eq!(seen, (0..500).collect::<Vec<_>>());
    }

    #[test]
    fn an_endless_source_is_read_only_a_window_ahead() {
        let read = Cell::new(0);
        let items = (0..).inspect(|&item| read.set(item + 1)).map(Ok::<usize, Failure>);
        let refuse = |item| if item == 1000 { Err("closed".into()) } else { Ok(()) };
        assert!(in_order(vec![(); 2], items, |(), item| item, refuse).is_err());
        assert_eq!(read.get(), 1000 + 2 * LOOKAHEAD);
    }
}
