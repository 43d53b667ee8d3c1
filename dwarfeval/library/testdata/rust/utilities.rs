// The types of Rust's library that are not containers.
use std::{collections::*, hint::black_box, rc::Rc, sync::*, time::Duration};

#[no_mangle]
pub extern "C" fn _start() {
    let (set, unset) = (OnceLock::from(String::from("ready")), OnceLock::<u64>::new());
    let (forced, lazy) = (LazyLock::new(|| 12u16), LazyLock::new(|| 13u16));
    black_box(*forced);

    let mut owned = vec![3, 1, 4].into_iter();
    let mut fixed = [5u8, 9, 2].into_iter();
    let mut borrowed = [6i64, 5].iter();
    let mut letters = "héllo".chars();
    let mut units = vec![(); 3].into_iter();
    let queued = VecDeque::from([7, 8]).into_iter();
    black_box((owned.next(), fixed.next(), fixed.next_back(), borrowed.next(), letters.next(), units.next()));

    let squares = || (0..200u16).map(|n| (n, u32::from(n) * u32::from(n)));
    let (sorted, hashed): (BTreeMap<_, _>, HashMap<_, _>) = (squares().collect(), squares().collect());
    let (fresh, mut halfway, mut scattered) = (sorted.iter(), sorted.clone().into_iter(), hashed.clone().into_iter());
    black_box((halfway.nth(130), halfway.next_back(), scattered.nth(192)));
    let expected: Vec<_> = hashed.clone().into_iter().skip(193).collect();
    let (keys, few, linked) = (BTreeSet::from([4, 2]).into_iter(), HashSet::from([9]).into_iter(), LinkedList::from([1, 2]).into_iter());

    let waits = [Duration::from_millis(250), Duration::new(100, 500_000_000), Duration::from_nanos(1500), Duration::ZERO, Duration::from_secs(10)];
    let shared = Rc::new(7);
    let (second, weak, gone) = (shared.clone(), Rc::downgrade(&shared), Rc::downgrade(&Rc::new(8)));
    let text: Arc<str> = Arc::from("one");
    let borrowed_text = &text;
    black_box((&set, &unset, &lazy, &queued, &waits, &second, &weak, &gone, borrowed_text)); // built
}
