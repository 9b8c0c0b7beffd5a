# The core classes, as far as they carry the project's types through to a call, and the names that
# are so common that a call on an unknown receiver probably means the core's. A type covers every
# method on the line below it. Each class names a superclass, or it would be read as reopened.

class Object < BasicObject
  #: -> self
  def dup() end; def clone() end; def freeze() end; def itself() end
  #: { (self) -> void } -> self
  def tap() end
  #: [U] { (self) -> U } -> U
  def then() end; def yield_self() end
  #: -> nil
  def raise() end; def fail() end; def throw() end; def exit() end; def abort() end
  #: -> nil
  def puts() end; def print() end; def warn() end
  #: -> String
  def to_s() end; def inspect() end; def format() end; def sprintf() end
  #: -> TrueClass
  def nil?() end; def is_a?() end; def kind_of?() end; def instance_of?() end
  #: -> TrueClass
  def respond_to?() end; def frozen?() end; def eql?() end; def equal?() end
  #: -> TrueClass
  def block_given?() end
  #: -> Proc
  def lambda() end; def proc() end; def method() end
  #: -> Array
  def Array() end; def caller() end
  def send() end; def public_send() end; def __send__() end; def instance_eval() end
  def instance_exec() end; def instance_variable_get() end; def instance_variable_set() end
  def instance_variable_defined?() end; def instance_variables() end; def singleton_class() end
  def define_singleton_method() end; def extend() end; def methods() end; def hash() end
  def object_id() end; def enum_for() end; def to_enum() end; def require() end
  def require_relative() end; def load() end; def autoload() end; def loop() end; def catch() end
  def sleep() end; def rand() end; def binding() end; def eval() end; def system() end
  def at_exit() end; def p() end; def pp() end; def Integer() end; def Float() end
  def String() end; def __method__() end; def __dir__() end
end

class Module < BasicObject
  #: -> String
  def name() end
  def new() end; def allocate() end; def include() end; def prepend() end; def attr() end
  def attr_reader() end; def attr_writer() end; def attr_accessor() end; def private() end
  def protected() end; def public() end; def module_function() end; def private_constant() end
  def private_class_method() end; def alias_method() end; def define_method() end
  def remove_method() end; def undef_method() end; def class_eval() end; def module_eval() end
  def class_exec() end; def const_get() end; def const_set() end; def const_defined?() end
  def constants() end; def instance_method() end; def instance_methods() end
  def method_defined?() end; def ancestors() end; def superclass() end
end

#: [T]
class Enumerable < BasicObject
  #: { (T) -> void } -> self
  def each() end; def reverse_each() end
  #: { (T, Integer) -> void } -> self
  def each_with_index() end; def with_index() end
  #: { (T) -> void } -> untyped
  def each_with_object() end; def sum() end; def group_by() end; def partition() end
  #: { (T) -> void } -> untyped
  def to_h() end; def flat_map() end
  #: [U] { (T) -> U } -> Array[U]
  def map() end; def map!() end; def collect() end; def filter_map() end
  #: { (T) -> void } -> Array[T]
  def select() end; def filter() end; def reject() end; def select!() end; def reject!() end
  #: { (T) -> void } -> Array[T]
  def sort_by() end; def uniq() end; def take_while() end; def drop_while() end
  #: { (T) -> void } -> Array[T]
  def delete_if() end; def keep_if() end
  #: { (T, T) -> void } -> Array[T]
  def sort() end
  #: { (T) -> void } -> T
  def find() end; def detect() end; def min_by() end; def max_by() end
  #: { (T) -> void } -> TrueClass
  def any?() end; def all?() end; def none?() end; def one?() end; def count() end
  #: { (T) -> void } -> TrueClass
  def find_index() end; def index() end
  #: { (untyped, T) -> void } -> untyped
  def inject() end; def reduce() end
  #: -> T
  def first() end; def min() end; def max() end
  #: -> Array[T]
  def to_a() end; def take() end; def drop() end
  def include?() end; def each_slice() end; def each_cons() end; def zip() end; def grep() end
  def tally() end; def lazy() end; def to_set() end
end

#: [T]
class Array < BasicObject
  #: { (T) -> void } -> self
  def each() end; def reverse_each() end
  #: { (T, Integer) -> void } -> self
  def each_with_index() end; def with_index() end
  #: { (T) -> void } -> untyped
  def each_with_object() end; def sum() end; def group_by() end; def partition() end
  #: { (T) -> void } -> untyped
  def to_h() end; def flat_map() end
  #: [U] { (T) -> U } -> Array[U]
  def map() end; def map!() end; def collect() end; def filter_map() end
  #: { (T) -> void } -> Array[T]
  def select() end; def filter() end; def reject() end; def select!() end; def reject!() end
  #: { (T) -> void } -> Array[T]
  def sort_by() end; def uniq() end; def take_while() end; def drop_while() end
  #: { (T) -> void } -> Array[T]
  def delete_if() end; def keep_if() end
  #: { (T, T) -> void } -> Array[T]
  def sort() end
  #: { (T) -> void } -> T
  def find() end; def detect() end; def min_by() end; def max_by() end
  #: { (T) -> void } -> TrueClass
  def any?() end; def all?() end; def none?() end; def one?() end; def count() end
  #: { (T) -> void } -> TrueClass
  def find_index() end; def index() end
  #: { (untyped, T) -> void } -> untyped
  def inject() end; def reduce() end
  #: -> T
  def first() end; def min() end; def max() end
  #: -> Array[T]
  def to_a() end; def take() end; def drop() end
  #: -> T
  def last() end; def pop() end; def shift() end; def sample() end; def at() end; def fetch() end
  #: -> T
  def delete() end; def delete_at() end; def []() end
  #: -> self
  def push() end; def unshift() end; def concat() end; def insert() end; def clear() end
  #: -> self
  def compact() end; def reverse() end; def <<() end; def +() end; def -() end
  #: -> String
  def join() end; def pack() end
  #: -> Integer
  def size() end; def length() end
  def empty?() end; def include?() end; def flatten() end; def zip() end; def grep() end
  def each_slice() end; def replace() end; def slice() end
end

#: [K, V]
class Hash < BasicObject
  #: { (K, V) -> void } -> self
  def each() end; def each_pair() end; def select() end; def reject() end; def delete_if() end
  #: { (V) -> void } -> self
  def each_value() end
  #: [U] { (K, V) -> U } -> Array[U]
  def map() end
  #: -> V
  def []() end; def fetch() end; def delete() end
  #: -> Array[K]
  def keys() end
  #: -> Array[V]
  def values() end
  #: -> self
  def merge() end; def merge!() end; def update() end; def slice() end; def except() end
  #: -> self
  def compact() end; def to_h() end
  def key?() end; def has_key?() end; def include?() end; def empty?() end; def size() end
  def length() end; def dig() end; def store() end; def clear() end; def each_key() end
  def transform_values() end; def transform_keys() end; def values_at() end; def to_hash() end
end

class String < BasicObject
  #: -> String
  def strip() end; def chomp() end; def downcase() end; def upcase() end; def sub() end
  #: -> String
  def sub!() end; def gsub() end; def gsub!() end; def tr() end; def squeeze() end
  #: -> String
  def byteslice() end; def encode() end; def force_encoding() end; def to_str() end; def +() end
  #: -> String
  def <<() end
  #: -> Array[String]
  def split() end; def lines() end; def chars() end
  #: -> Integer
  def to_i() end; def size() end; def length() end; def bytesize() end
  def to_sym() end; def to_f() end; def empty?() end; def include?() end; def start_with?() end
  def end_with?() end; def match() end; def match?() end; def scan() end; def index() end
  def encoding() end; def unpack() end
end

class IO < BasicObject
  def read() end; def write() end; def close() end; def closed?() end; def flush() end
  def rewind() end; def gets() end; def seek() end; def eof?() end
end

class Proc < BasicObject
  def call() end; def arity() end; def to_proc() end
end

class Exception < BasicObject
  def message() end; def backtrace() end; def cause() end
end
