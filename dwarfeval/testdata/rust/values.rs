// Values of Rust's own types and of its standard library, alive at the call of `pause`.
#![allow(dead_code, unused_variables)]

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::hint::black_box;
use std::num::NonZeroU32;
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Color { Red, Green = 7, Blue }

#[derive(Debug)]
enum Event { Idle, Key(char), Transfer { from: u32, to: u32 }, Pair(i8, f32) }

struct Tailed<T: ?Sized> { head: u8, tail: T }

#[derive(Debug)]
enum Only { One(u8) }

#[derive(Debug)]
#[repr(i8)]
enum Signed { Minus(u8) = -3, Plus(u8) = 4 }

#[derive(Debug, Clone, Copy)]
struct Point { x: i32, y: i32 }

#[derive(Debug)]
struct Meters(f64);

#[derive(Debug)]
struct Marker;

struct Node { value: i32, next: Option<Box<Node>> }
struct Ring { value: i32, next: RefCell<Option<Rc<Ring>>> }

trait Shape { fn area(&self) -> i32; }
impl Shape for Point { fn area(&self) -> i32 { self.x * self.y } }

static LIMIT: u32 = 12;

// Takes each variable's address, so that an optimised build keeps it in memory.
#[collapse_debuginfo(yes)]
macro_rules! pause {
    ($($variable:ident),*) => { pause(&[$(&raw const $variable as *const u8),*]) };
}

#[inline(never)]
fn pause(variables: &[*const u8]) { black_box(variables); }

#[inline(never)]
fn primitives() {
    let small: i8 = -5;
    let byte: u8 = 200;
    let wide: i128 = -170141183460469231731687303715884105728;
    let letter = 'é';
    let unit = ();
    let tuple = (1i32, 2.5f64, "three");
    let single = (7u8,);
    let nested = ((1u8, 2u8), 3u8);
    let array = [3u8, 1, 4];
    let point = Point { x: 3, y: -4 };
    let point_ref = &point;
    let point_ref_ref = &point_ref;
    let raw = &point as *const Point;
    let meters = Meters(1.5);
    let marker = Marker;
    let color = Color::Green;
    let limit = &LIMIT;
    pause!(small, byte, wide, letter, unit, tuple, single, nested, array, point, point_ref, point_ref_ref, raw, meters, marker, color, limit); // primitives
}

#[inline(never)]
fn enums() {
    let idle = Event::Idle;
    let key = Event::Key('k');
    let transfer = Event::Transfer { from: 808, to: 9 };
    let pair = Event::Pair(-1, 0.25);
    let only = Only::One(1);
    let never_ok: Result<(u8, std::convert::Infallible), u32> = Err(7);
    let never_err: Result<u32, std::convert::Infallible> = Ok(8);
    let minus = Signed::Minus(6);
    let none: Option<u8> = None;
    let some: Option<u8> = Some(201);
    let some_ref: Option<&i32> = Some(&5);
    let none_ref: Option<&i32> = None;
    let some_bool = Some(false);
    let some_none: Option<Option<bool>> = Some(None);
    let none_none: Option<Option<bool>> = None;
    let non_zero = NonZeroU32::new(9);
    let none_string: Option<String> = None;
    let some_string = Some(String::from("text"));
    let some_wide: Option<u128> = Some(1 << 100);
    let none_wide: Option<u128> = None;
    let some_color = Some(Color::Blue);
    let ok: Result<u32, String> = Ok(4);
    let err: Result<u32, String> = Err(String::from("bad"));
    let ok_unit: Result<(), u8> = Ok(());
    let cow: std::borrow::Cow<str> = "lent".into();
    pause!(idle, key, transfer, pair, only, never_ok, never_err, minus, none, some, some_ref, none_ref, some_bool, some_none, none_none, non_zero, none_string, some_string, some_wide, none_wide, some_color, ok, err, ok_unit, cow); // enums
}

#[inline(never)]
fn sequences() {
    let text = "héllo";
    let with_nul = "a\0b";
    let string = String::from("wörld");
    let empty_string = String::new();
    let boxed_str: Box<str> = "boxed".into();
    let c_string = std::ffi::CString::new("sea").unwrap();
    let c_str = c_string.as_c_str();
    let path = std::path::PathBuf::from("/a/b");
    let path_ref = path.as_path();
    let vec = vec![3i32, 1, 4, 1, 5];
    let slice = &vec[1..4];
    let empty_vec: Vec<u64> = Vec::new();
    let units = vec![(); 3];
    let boxed_slice: Box<[u16]> = vec![8, 9].into();
    let words = vec![String::from("a"), String::from("b")];
    let million: Vec<u32> = (0..1_000_000).collect();
    let mut deque: VecDeque<i32> = VecDeque::with_capacity(4);
    deque.push_back(2);
    deque.push_back(3);
    deque.push_front(1);
    let list: LinkedList<i32> = [5, 6, 7].into();
    let heap: BinaryHeap<i32> = [9].into();
    pause!(text, with_nul, string, empty_string, boxed_str, c_string, c_str, path, path_ref, vec, slice, empty_vec, units, boxed_slice, words, million, deque, list, heap); // sequences
}

#[inline(never)]
fn pointers() {
    let boxed = Box::new(Point { x: 1, y: 2 });
    let rc = Rc::new(41);
    let arc = Arc::new(Point { x: 5, y: 6 });
    let rc_str: Rc<str> = "shared".into();
    let arc_slice: Arc<[u64]> = vec![1, 2].into();
    let weak = Rc::downgrade(&rc);
    let dead = Rc::downgrade(&Rc::new(1));
    let dangling: Weak<i32> = Weak::new();
    let cell = Cell::new(3u8);
    let ref_cell = RefCell::new(vec![1, 2]);
    let borrowed = ref_cell.borrow();
    let mutex = Mutex::new(8);
    let atomic = AtomicU32::new(77);
    let flag = AtomicBool::new(true);
    let shape: &dyn Shape = &Point { x: 7, y: 8 };
    let boxed_dyn: Box<dyn Debug> = Box::new(Meters(2.0));
    let rc_dyn: Rc<dyn Debug> = Rc::new(1u128 << 70);
    let chain = Node { value: 1, next: Some(Box::new(Node { value: 2, next: None })) };
    let ring = Rc::new(Ring { value: 1, next: RefCell::new(None) });
    *ring.next.borrow_mut() = Some(ring.clone());
    let locked_dyn: Arc<Mutex<dyn Debug>> = Arc::new(Mutex::new(1u128 << 71));
    let celled_dyn: Rc<RefCell<dyn Shape>> = Rc::new(RefCell::new(Point { x: 2, y: 3 }));
    let celled_slice: Rc<RefCell<[u64]>> = Rc::new(RefCell::new([4, 5]));
    let tailed_dyn: &Tailed<dyn Debug> = &Tailed { head: 1, tail: 2.5f64 };
    let tailed_slice: &Tailed<[Point]> = &Tailed { head: 2, tail: [Point { x: 1, y: 2 }, Point { x: 3, y: 4 }] };
    let guard = mutex.lock().unwrap();
    let closure = || cell.get();
    pause!(locked_dyn, celled_dyn, celled_slice, tailed_dyn, tailed_slice, guard, closure, boxed, rc, arc, rc_str, arc_slice, weak, dead, dangling, cell, ref_cell, borrowed, mutex, atomic, flag, shape, boxed_dyn, rc_dyn, chain, ring); // pointers
}

#[inline(never)]
fn maps() {
    let hash_map: HashMap<u32, &str> = [(2, "cellar")].into();
    let by_name: HashMap<String, Point> = [(String::from("origin"), Point { x: 0, y: 1 })].into();
    let empty_map: HashMap<u8, u8> = HashMap::new();
    let mut squares: HashMap<u64, u64> = (0..1000).map(|i| (i, i * i)).collect();
    squares.retain(|key, _| key % 3 != 0);
    let hash_set: HashSet<i16> = [-4].into();
    let tree: BTreeMap<i32, char> = [(3, 'c'), (1, 'a'), (2, 'b')].into();
    let empty_tree: BTreeMap<u8, u8> = BTreeMap::new();
    let tree_set: BTreeSet<Color> = [Color::Blue, Color::Red].into();
    let mut tall: BTreeMap<u32, u64> = BTreeMap::new();
    for i in (0..2000).rev() { tall.insert(i, 3 * i as u64); }
    pause!(hash_map, by_name, empty_map, squares, hash_set, tree, empty_tree, tree_set, tall); // maps
}

#[no_mangle]
pub extern "C" fn _start() {
    primitives();
    enums();
    sequences();
    pointers();
    maps();
}
