use std::hint::black_box;

#[derive(Clone, Copy)]
pub struct Point { x: i32, y: f64 }
#[derive(Clone, Copy)]
pub struct Cube { sides: [u32; 3] }
#[derive(Clone, Copy, PartialEq)]
pub enum Color { Red, Green }
pub trait Weigh { fn weight(&self) -> u64; }

impl Point {
    fn new(x: i32, y: f64) -> Point { Point { x, y } }
    fn sum(self) -> f64 { self.x as f64 + self.y }
    fn shift(&mut self, by: i8) { self.x += by as i32 }
}
impl Weigh for Cube {
    fn weight(&self) -> u64 { self.sides.iter().product::<u32>() as u64 }
}

fn longest(cube: Cube) -> u32 { cube.sides.into_iter().max().unwrap() }
fn total(numbers: &[u32]) -> u32 { numbers.iter().sum() }
fn greet(name: &str) -> String { format!("hello {name}") }
fn half(n: u32) -> Option<u32> { (n % 2 == 0).then_some(n / 2) }
fn or_zero(n: Option<u32>) -> u32 { n.unwrap_or(0) }
fn is_green(color: Color) -> bool { color == Color::Green }
fn consume(list: Vec<u32>) -> usize { list.len() }
fn third(list: &Vec<u32>, index: usize) -> u32 { list[index] }

#[no_mangle]
pub extern "C" fn go() -> i32 {
    let mut point = Point::new(2, 0.5);
    let cube = Box::new(Cube { sides: [2, 3, 4] });
    let list = vec![5u32, 6];
    let name = greet("you");
    point.shift(1);
    black_box((point.sum(), cube.weight(), longest(*cube), total(&list), or_zero(half(2)), is_green(Color::Red), consume(vec![]), third(&list, 0)));
    black_box(&name); // @go
    point.x
}
//? point.sum() => 3.5
//? Point::new(-4, 1.5) => {x: -4, y: 1.5}
//? Point::new(1, 2.0).sum() => 3
//? cube.weight() => 24
//? longest(*cube) => 4
//? total(&list) + total(&cube.sides) => 20
//? greet("Zoë") => "hello Zoë"
//? greet(&name) => "hello hello you"
//? half(8) => Some(4)
//? or_zero(half(8)) + or_zero(half(3)) => 4
//? is_green(Color::Green) => true
//? third(&list, 1) => 6
//? third(&list, 2) => !it trapped (unreachable)
//? consume(list) => !may own memory
//? point.shift(300) => !300
//? point.shift(-5) => ()
