/-! Sentences about integers, and their translation to formulas over the naturals. The meaning of a sentence is, by
definition, the proposition as it would be written in Lean. -/

mutual
/-- Variable 0 is the one that was bound last. -/
inductive Term
  | num (c : Int) | var (i : Nat) | add (a b : Term) | sub (a b : Term) | neg (a : Term) | mul (c : Int) (a : Term)
  /-- By `m + 1`. -/
  | div (a : Term) (m : Nat) | mod (a : Term) (m : Nat)
  | min (a b : Term) | max (a b : Term) | abs (a : Term) | clamp (a : Term)
  | ite (c : Cond) (a b : Term) | bind (a body : Term)
  /-- An operation, on the variables that were bound last. -/
  | call (i : Nat)
inductive Cond
  | tt | ff | le (a b : Term) | lt (a b : Term) | eq (a b : Term) | mem (a : Term) (cs : List Int)
  | not (p : Cond) | and (p q : Cond) | or (p q : Cond) | imp (p q : Cond) | iff (p q : Cond) | ite (c p q : Cond)
  /-- The variable is tried above `pivot`, and from `pivot` down. That makes no difference to the meaning. -/
  | ex (pivot : Term) (p : Cond) | all (pivot : Term) (p : Cond)
  | bind (a : Term) (p : Cond) | call (i : Nat)
end

def arguments (env : List α) (zero : α) : Nat → List α
  | 0 => []
  | n + 1 => env.getD n zero :: arguments env zero n

mutual
def Term.value (σ : Signature) (env : List Int) : Term → Int
  | .num c => c
  | .var i => env.getD i 0
  | .add a b => a.value σ env + b.value σ env
  | .sub a b => a.value σ env - b.value σ env
  | .neg a => -a.value σ env
  | .mul c a => c * a.value σ env
  | .div a m => a.value σ env / (m + 1 : Nat)
  | .mod a m => a.value σ env % (m + 1 : Nat)
  | .min a b => Min.min (a.value σ env) (b.value σ env)
  | .max a b => Max.max (a.value σ env) (b.value σ env)
  | .abs a => (a.value σ env).natAbs
  | .clamp a => (a.value σ env).toNat
  | .ite c a b => @_root_.ite _ (c.holds σ env) (Classical.propDecidable _) (a.value σ env) (b.value σ env)
  | .bind a body => body.value σ (a.value σ env :: env)
  | .call i => (σ.operation i).value (arguments env 0 (σ.operation i).arity)
  termination_by structural t => t
def Cond.holds (σ : Signature) (env : List Int) : Cond → Prop
  | .tt => True
  | .ff => False
  | .le a b => a.value σ env ≤ b.value σ env
  | .lt a b => a.value σ env < b.value σ env
  | .eq a b => a.value σ env = b.value σ env
  | .mem a cs => a.value σ env ∈ cs
  | .not p => ¬p.holds σ env
  | .and p q => p.holds σ env ∧ q.holds σ env
  | .or p q => p.holds σ env ∨ q.holds σ env
  | .imp p q => p.holds σ env → q.holds σ env
  | .iff p q => p.holds σ env ↔ q.holds σ env
  | .ite c p q => @_root_.ite _ (c.holds σ env) (Classical.propDecidable _) (p.holds σ env) (q.holds σ env)
  | .ex _ p => ∃ x : Int, p.holds σ (x :: env)
  | .all _ p => ∀ x : Int, p.holds σ (x :: env)
  | .bind a p => p.holds σ (a.value σ env :: env)
  | .call i => (σ.relation i).holds (arguments env 0 (σ.relation i).arity)
  termination_by structural c => c
end

/-- A linear form, by rising variable and without coefficients of 0. -/
structure Sum where
  terms : List (Nat × Int)
  const : Int
namespace Sum
def insert (v : Nat) (c : Int) : List (Nat × Int) → List (Nat × Int)
  | [] => if c = 0 then [] else [(v, c)]
  | (u, d) :: rest =>
    if u < v then (u, d) :: insert v c rest
    else if u = v then (if c + d = 0 then rest else (u, c + d) :: rest)
    else if c = 0 then (u, d) :: rest else (v, c) :: (u, d) :: rest
/-- `a + k * b`. -/
def plus (a : Sum) (k : Int) (b : Sum) : Sum :=
  ⟨b.terms.foldr (fun t => insert t.1 (k * t.2)) a.terms, a.const + k * b.const⟩
def num (c : Int) : Sum := ⟨[], c⟩
def var (v : Nat) : Sum := ⟨[(v, 1)], 0⟩
def total (ρ : Nat → Nat) (ts : List (Nat × Int)) : Int := dot (ts.map (·.2)) ((ts.map (·.1)).map ρ)
def value (a : Sum) (ρ : Nat → Nat) : Int := total ρ a.terms + a.const
/-- Whether `k * a` is evidently at least `least`. -/
def atLeast (a : Sum) (k least : Int) : Bool := decide (least ≤ k * a.const) && a.terms.all fun t => 0 ≤ k * t.2

@[simp] theorem total_nil : total ρ [] = 0 := rfl
@[simp] theorem total_cons : total ρ (t :: ts) = t.2 * ρ t.1 + total ρ ts := rfl
theorem total_insert : total ρ (insert v c ts) = c * ρ v + total ρ ts := by
  fun_induction insert v c ts <;> simp only [total_cons, total_nil] <;> grind
@[simp] theorem value_plus : (plus a k b).value ρ = a.value ρ + k * b.value ρ := by
  simp only [plus, value]
  induction b.terms <;> simp only [List.foldr, total_insert, total_cons, total_nil] <;> grind
@[simp] theorem value_num : (num c).value ρ = c := by simp [num, value]
@[simp] theorem value_var : (var v).value ρ = ρ v := by simp [var, value]
theorem atLeast_sound (ρ) (h : atLeast a k least = true) : least ≤ k * a.value ρ := by
  simp only [atLeast, Bool.and_eq_true, decide_eq_true_eq] at h
  suffices 0 ≤ k * total ρ a.terms by rw [value, Int.mul_add]; omega
  have := h.2
  generalize a.terms = ts at this
  induction ts with
  | nil => simp
  | cons t ts ih =>
    simp only [List.all_cons, Bool.and_eq_true, decide_eq_true_eq] at this
    have := Int.mul_nonneg this.1 (Int.natCast_nonneg (ρ t.1))
    rw [total_cons]; grind
end Sum

/-! These fold what is evident. -/
namespace Form
def isConst (f : Form) (b : Bool) : Bool := match f with | const c => c == b | _ => false
theorem isConst_iff : isConst f b = true ↔ f = const b := by cases f <;> simp [isConst]
def neg (f : Form) : Form := if f.isConst true then const false else if f.isConst false then const true else f.not
def and (f g : Form) : Form :=
  if f.isConst false then f else if f.isConst true then g else if g.isConst false then g
  else if g.isConst true then f else join .and f g
def or (f g : Form) : Form :=
  if f.isConst true then f else if f.isConst false then g else if g.isConst true then g
  else if g.isConst false then f else join .or f g
def iff (f g : Form) : Form :=
  if f.isConst true then g else if f.isConst false then g.neg else if g.isConst true then f
  else if g.isConst false then f.neg else join .iff f g
def some (v : Nat) (f : Form) : Form := if f.isConst true || f.isConst false then f else ex v f
def sign (orMore : Bool) (a : Sum) : Form :=
  if a.atLeast (-1) 1 then const false else if a.atLeast 1 1 then const orMore
  else if a.atLeast 1 0 && (orMore || a.atLeast (-1) 0) then const true
  else atom (.linear orMore (a.terms.map (·.2)) a.const) (a.terms.map (·.1))
def le (a b : Sum) : Form := sign true (b.plus (-1) a)
def lt (a b : Sum) : Form := le (a.plus 1 (.num 1)) b
def eq (a b : Sum) : Form := sign false (b.plus (-1) a)
def choose (c f g : Form) : Form := or (and c f) (and c.neg g)

@[simp] theorem holds_const : (const b).holds σ ρ ↔ b = true := Iff.rfl
@[simp] theorem holds_neg : (neg f).holds σ ρ ↔ ¬f.holds σ ρ := by
  fun_cases neg f <;> simp_all [isConst_iff, holds]
@[simp] theorem holds_and : (and f g).holds σ ρ ↔ f.holds σ ρ ∧ g.holds σ ρ := by
  fun_cases and f g <;> simp_all [isConst_iff, holds, Connective.holds]
@[simp] theorem holds_or : (or f g).holds σ ρ ↔ f.holds σ ρ ∨ g.holds σ ρ := by
  fun_cases or f g <;> simp_all [isConst_iff, holds, Connective.holds]
@[simp] theorem holds_iff : (iff f g).holds σ ρ ↔ (f.holds σ ρ ↔ g.holds σ ρ) := by
  fun_cases iff f g <;> simp_all [isConst_iff, holds, Connective.holds]
@[simp] theorem holds_some : (some v f).holds σ ρ ↔ ∃ y, f.holds σ (update ρ v y) := by
  unfold some; split
  · rename_i h; simp only [Bool.or_eq_true, isConst_iff] at h; rcases h with rfl | rfl <;> simp
  · rfl
theorem holds_sign : (sign orMore a).holds σ ρ ↔ signHolds orMore (a.value ρ) := by
  have := @Sum.atLeast_sound a (-1) 1 ρ; have := @Sum.atLeast_sound a 1 1 ρ
  have := @Sum.atLeast_sound a 1 0 ρ; have := @Sum.atLeast_sound a (-1) 0 ρ
  fun_cases sign orMore a
  any_goals exact Iff.rfl
  all_goals simp only [holds_const, signHolds]; grind
@[simp] theorem holds_le : (le a b).holds σ ρ ↔ a.value ρ ≤ b.value ρ := by simp [le, holds_sign, signHolds]; omega
@[simp] theorem holds_lt : (lt a b).holds σ ρ ↔ a.value ρ < b.value ρ := by simp [lt]; omega
@[simp] theorem holds_eq : (eq a b).holds σ ρ ↔ a.value ρ = b.value ρ := by simp [eq, holds_sign, signHolds]; omega
theorem holds_choose (h : holds σ c ρ ↔ p) : (choose c f g).holds σ ρ ↔ p ∧ f.holds σ ρ ∨ ¬p ∧ g.holds σ ρ := by
  simp [choose, h]
end Form

/-! The variables below `d` are in use. A translation passes on the first free variable with each result. -/

def someInt (d : Nat) (pivot : Sum) (k : Sum → Form) : Form :=
  .or (.some d (k ((pivot.plus 1 (.num 1)).plus 1 (.var d)))) (.some d (k (pivot.plus (-1) (.var d))))
/-- Goes on with the one integer that meets `test`. -/
def theInt (d : Nat) (test : Sum → Form) (k : Nat → Sum → Form) : Form :=
  someInt d (.num (-1)) fun z => .and (test z) (k (d + 1) z)
def quotient (d : Nat) (x : Sum) (m : Nat) : (Nat → Sum → Form) → Form :=
  theInt d fun q => let r := x.plus (-(m + 1 : Nat)) q; .and (.le r (.num m)) (.le (.num 0) r)
/-- Gives each sum a variable. It fails if one is negative. -/
def named : List Sum → Nat → (List Nat → Form) → Form
  | [], _, k => k []
  | x :: xs, d, k =>
    let v := (x.terms.headD (0, 0)).1
    if v < d ∧ x.terms = [(v, 1)] ∧ x.const = 0 then named xs d fun vs => k (v :: vs)
    else .some d (.and (.eq x (.var d)) (named xs (d + 1) fun vs => k (d :: vs)))

mutual
def Term.lower (σ : Signature) (env : List Sum) (d : Nat) (k : Nat → Sum → Form) : Term → Form
  | .num c => k d (.num c)
  | .var i => k d (env.getD i (.num 0))
  | .add a b => a.lower σ env d fun d x => b.lower σ env d fun d y => k d (x.plus 1 y)
  | .sub a b => a.lower σ env d fun d x => b.lower σ env d fun d y => k d (x.plus (-1) y)
  | .neg a => a.lower σ env d fun d x => k d ((Sum.num 0).plus (-1) x)
  | .mul c a => a.lower σ env d fun d x => k d ((Sum.num 0).plus c x)
  | .div a m => a.lower σ env d fun d x => quotient d x m k
  | .mod a m => a.lower σ env d fun d x => quotient d x m fun d q => k d (x.plus (-(m + 1 : Nat)) q)
  | .min a b => a.lower σ env d fun d x => b.lower σ env d fun d y =>
    theInt d (fun z => .choose (.le x y) (.eq x z) (.eq y z)) k
  | .max a b => a.lower σ env d fun d x => b.lower σ env d fun d y =>
    theInt d (fun z => .and (.and (.le x z) (.le y z)) (.or (.eq x z) (.eq y z))) k
  | .abs a => a.lower σ env d fun d x => if x.atLeast 1 0 then k d x else
    theInt d (fun z => .and (.le (.num 0) z) (.or (.eq x z) (.eq (x.plus 1 z) (.num 0)))) k
  | .clamp a => a.lower σ env d fun d x => if x.atLeast 1 0 then k d x else
    theInt d (fun z => .and (.le (.num 0) z) (.choose (.le (.num 0) x) (.eq x z) (.eq (.num 0) z))) k
  | .ite c a b => .choose (c.lower σ env d) (a.lower σ env d k) (b.lower σ env d k)
  | .bind a body => a.lower σ env d fun d x => body.lower σ (x :: env) d k
  | .call i =>
    let xs := arguments env (.num 0) (σ.operation i).arity
    .some d (.and (.or (named xs (d + 1) fun vs => .atom (.graph i) (vs ++ [d]))
      (.and (xs.foldr (fun x => .or (.lt x (.num 0))) (.const false)) (.eq (.num 0) (.var d)))) (k (d + 1) (.var d)))
  termination_by structural t => t
def Cond.lower (σ : Signature) (env : List Sum) (d : Nat) : Cond → Form
  | .tt => .const true
  | .ff => .const false
  | .le a b => a.lower σ env d fun d x => b.lower σ env d fun _ y => .le x y
  | .lt a b => a.lower σ env d fun d x => b.lower σ env d fun _ y => .lt x y
  | .eq a b => a.lower σ env d fun d x => b.lower σ env d fun _ y => .eq x y
  | .mem a cs => a.lower σ env d fun _ x => cs.foldr (fun c => .or (.eq x (.num c))) (.const false)
  | .not p => .neg (p.lower σ env d)
  | .and p q => .and (p.lower σ env d) (q.lower σ env d)
  | .or p q => .or (p.lower σ env d) (q.lower σ env d)
  | .imp p q => .or (.neg (p.lower σ env d)) (q.lower σ env d)
  | .iff p q => .iff (p.lower σ env d) (q.lower σ env d)
  | .ite c p q => .choose (c.lower σ env d) (p.lower σ env d) (q.lower σ env d)
  | .ex pivot p => pivot.lower σ env d fun d b => someInt d b fun x => p.lower σ (x :: env) (d + 1)
  | .all pivot p => .neg (pivot.lower σ env d fun d b => someInt d b fun x => .neg (p.lower σ (x :: env) (d + 1)))
  | .bind a p => a.lower σ env d fun d x => p.lower σ (x :: env) d
  | .call i => named (arguments env (.num 0) (σ.relation i).arity) d (.atom (.relation i))
  termination_by structural c => c
end

/-- Later variables have been added, and the earlier ones kept. -/
def Extends (d : Nat) (ρ : Nat → Nat) (d' : Nat) (ρ' : Nat → Nat) : Prop := d ≤ d' ∧ ∀ v < d, ρ' v = ρ v
def Means (d : Nat) (ρ : Nat → Nat) (a : Sum) (x : Int) : Prop := ∀ ρ', (∀ v < d, ρ' v = ρ v) → a.value ρ' = x
def Agrees (d : Nat) (ρ : Nat → Nat) (env : List Sum) (xs : List Int) : Prop :=
  ∀ i, Means d ρ (env.getD i (.num 0)) (xs.getD i 0)
/-- Given the value `x`, the rest of the translation says `K`. -/
def Goes (σ : Signature) (d : Nat) (ρ : Nat → Nat) (k : Nat → Sum → Form) (x : Int) (K : Prop) : Prop :=
  ∀ d' ρ' a, Extends d ρ d' ρ' → Means d' ρ' a x → ((k d' a).holds σ ρ' ↔ K)

theorem Extends.refl : Extends d ρ d ρ := ⟨Nat.le_refl _, fun _ _ => rfl⟩
theorem Extends.trans (h : Extends d ρ d' ρ') (g : Extends d' ρ' d'' ρ'') : Extends d ρ d'' ρ'' := by
  unfold Extends at *; grind
theorem Extends.fresh : Extends d ρ (d + 1) (update ρ d y) := ⟨by omega, fun _ _ => if_neg (by omega)⟩
theorem Means.now (h : Means d ρ a x) : a.value ρ = x := h ρ fun _ _ => rfl
theorem Means.later (h : Means d ρ a x) (e : Extends d ρ d' ρ') : Means d' ρ' a x :=
  fun _ g => h _ (e.trans ⟨Nat.le_refl _, g⟩).2
theorem Means.num : Means d ρ (.num c) c := fun _ _ => Sum.value_num
theorem Means.fresh {y : Nat} : Means (d + 1) (update ρ d y) (.var d) y := fun _ g => by simp [g, update]
theorem Means.plus (h : Means d ρ a x) (k) (g : Means d ρ b y) (e : x + k * y = z := by omega) :
    Means d ρ (a.plus k b) z := fun _ same => by rw [Sum.value_plus, h _ same, g _ same, e]
theorem Agrees.later (h : Agrees d ρ env xs) (e : Extends d ρ d' ρ') : Agrees d' ρ' env xs := fun i => (h i).later e
theorem Agrees.cons (h : Agrees d ρ env xs) (m : Means d ρ a x) : Agrees d ρ (a :: env) (x :: xs)
  | 0 => m
  | i + 1 => h i
theorem Goes.later (h : Goes σ d ρ k x K) (e : Extends d ρ d' ρ') : Goes σ d' ρ' k x K :=
  fun _ _ _ g => h _ _ _ (e.trans g)

theorem someInt_holds {k : Sum → Form} (Q : Int → Prop) (hb : Means d ρ pivot b)
    (h : ∀ ρ' a x, Extends d ρ (d + 1) ρ' → Means (d + 1) ρ' a x → ((k a).holds σ ρ' ↔ Q x)) :
    (someInt d pivot k).holds σ ρ ↔ ∃ x, Q x := by
  have up (y : Nat) := h _ _ (b + 1 + y) .fresh
    (((hb.later .fresh).plus (z := b + 1) 1 (.num (c := 1))).plus 1 (.fresh (y := y)))
  have down (y : Nat) := h _ _ (b - y) .fresh ((hb.later .fresh).plus (-1) (.fresh (y := y)))
  simp only [someInt, Form.holds_or, Form.holds_some, up, down]
  refine ⟨by rintro (⟨_, h⟩ | ⟨_, h⟩) <;> exact ⟨_, h⟩, fun ⟨x, h⟩ => ?_⟩
  by_cases b < x
  · exact .inl ⟨(x - b - 1).toNat, cast (congrArg Q (by omega)) h⟩
  · exact .inr ⟨(b - x).toNat, cast (congrArg Q (by omega)) h⟩

theorem theInt_holds {test : Sum → Form} (hk : Goes σ d ρ k x K)
    (h : ∀ ρ' a, Extends d ρ (d + 1) ρ' → ((test a).holds σ ρ' ↔ a.value ρ' = x)) :
    (theInt d test k).holds σ ρ ↔ K :=
  (someInt_holds (fun z => z = x ∧ K) .num fun ρ' a z e m => by
    rw [Form.holds_and, h _ _ e, m.now]; exact and_congr_right fun c => hk _ _ _ e (c ▸ m)).trans (by simp)

theorem quotient_holds (hx : Means d ρ a x) (hk : Goes σ d ρ k (x / (m + 1 : Nat)) K) :
    (quotient d a m k).holds σ ρ ↔ K := theInt_holds hk fun ρ' q e => by
  rw [eq_comm, Int.ediv_eq_iff_of_pos (by omega)]
  simp [(hx.later e).now]; grind

theorem named_holds (h : Agrees d ρ env xs) (n) : ∀ {k : List Nat → Form} {K : Prop},
    (∀ d' ρ' vs, Extends d ρ d' ρ' → ints (vs.map ρ') = arguments xs 0 n → ((k vs).holds σ ρ' ↔ K)) →
    ((named (arguments env (.num 0) n) d k).holds σ ρ ↔ (∀ x ∈ arguments xs 0 n, 0 ≤ x) ∧ K) := by
  induction n generalizing d ρ with (intro k K hk)
  | zero => simpa [arguments, named] using hk _ _ [] .refl rfl
  | succ n ih =>
    have m := h n
    simp only [arguments, named, List.forall_mem_cons] at hk ⊢
    generalize env.getD n _ = a, xs.getD n 0 = x at *
    generalize (a.terms.headD (0, 0)).1 = v
    split
    · rename_i c
      have : ρ v = x := by simpa [Sum.value, c] using m.now
      rw [ih h fun d' ρ' vs e same => hk _ _ _ e (by rw [← same, ← this, ← e.2 v c.1]; rfl)]
      simp [← this]
    · have inner (y : Nat) (c : x = y) := ih (h.later (.fresh (y := y))) (k := fun vs => k (d :: vs))
        fun d' ρ' vs e same => hk _ _ _ (Extends.fresh.trans e) (by simp [← same, c, ints, e.2, update])
      simp only [Form.holds_some, Form.holds_and, Form.holds_eq, (m.later .fresh).now, Means.fresh.now]
      exact ⟨fun ⟨y, c, g⟩ => by have := (inner y c).1 g; exact ⟨⟨by omega, this.1⟩, this.2⟩,
        fun ⟨⟨_, g⟩, hK⟩ => ⟨x.toNat, by omega, (inner _ (by omega)).2 ⟨g, hK⟩⟩⟩

theorem arguments_length : (arguments env x n).length = n := by induction n <;> simp_all [arguments]

theorem call_holds (h : Agrees d ρ env xs) (hk : Goes σ d ρ k ((Term.call i).value σ xs) K) :
    ((Term.call i).lower σ env d k).holds σ ρ ↔ K := by
  have law := (σ.operation i).law _ (arguments_length (env := xs) (x := 0))
  have natural := (σ.operation i).natural (arguments xs 0 (σ.operation i).arity)
  replace hk : Goes σ d ρ k ((σ.operation i).value (arguments xs 0 (σ.operation i).arity)) K := hk
  show (Form.some d (.and (.or (named _ _ _) (.and (List.foldr _ _ _) _)) _)).holds σ ρ ↔ K
  generalize (σ.operation i).arity = n at *
  have graph (y : Nat) := named_holds (σ := σ) (h.later (.fresh (y := y))) n
    (k := fun vs => .atom (.graph i) (vs ++ [d])) (K := (σ.operation i).value (arguments xs 0 n) = y)
    fun d' ρ' vs e same => by simp [Form.holds, Atom.holds, Operation.graph, ← same, ints, e.2, update]
  have below y : ((arguments env (.num 0) n).foldr (fun x => Form.or (.lt x (.num 0))) (.const false)).holds σ
      (update ρ d y) ↔ ¬∀ x ∈ arguments xs 0 n, 0 ≤ x := by
    clear graph law natural hk
    induction n with
    | zero => simp [arguments]
    | succ n ih =>
      simp only [arguments, List.foldr, Form.holds_or, ih, Form.holds_lt, ((h n).later .fresh).now, Sum.value_num,
        List.forall_mem_cons, ← Int.not_le, Classical.not_and_iff_not_or_not]
  simp only [Form.holds_some, Form.holds_and, Form.holds_or, graph, below, Form.holds_eq, Means.fresh.now, Sum.value_num]
  generalize (σ.operation i).value _ = x, (∀ x ∈ arguments xs 0 n, 0 ≤ x) = inside at *
  obtain ⟨x, rfl⟩ := Int.eq_ofNat_of_zero_le natural
  have := hk _ _ _ .fresh .fresh
  exact ⟨fun ⟨y, c, g⟩ => this.1 ((show y = x by grind) ▸ g), fun g => ⟨x, by grind, this.2 g⟩⟩

mutual
theorem Term.lower_holds (t : Term) (h : Agrees d ρ env xs) (hk : Goes σ d ρ k (t.value σ xs) K) :
    (t.lower σ env d k).holds σ ρ ↔ K := by
  match t with
  | .num _ => exact hk _ _ _ .refl .num
  | .var i => exact hk _ _ _ .refl (h i)
  | .add a b | .sub a b =>
    exact a.lower_holds h fun _ _ _ e x => b.lower_holds (h.later e) fun _ _ _ f y =>
      hk _ _ _ (e.trans f) ((x.later f).plus _ y (by simp only [Term.value]; omega))
  | .neg a | .mul _ a => exact a.lower_holds h fun _ _ _ e x => hk _ _ _ e (Means.num.plus _ x (by simp [Term.value]))
  | .div a _ => exact a.lower_holds h fun _ _ _ e x => quotient_holds x (hk.later e)
  | .mod a _ =>
    exact a.lower_holds h fun _ _ _ e x => quotient_holds x fun _ _ _ f q =>
      hk _ _ _ (e.trans f) ((x.later f).plus _ q (by rw [Term.value, Int.emod_def, Int.neg_mul]; rfl))
  | .min a b | .max a b =>
    exact a.lower_holds h fun _ _ _ e x => b.lower_holds (h.later e) fun _ _ _ f y =>
      theInt_holds (hk.later (e.trans f)) fun _ _ g => by
        simp [Form.choose, (x.later (f.trans g)).now, (y.later g).now, Term.value]; omega
  | .abs a | .clamp a =>
    refine a.lower_holds h fun _ ρ' _ e x => ?_
    split
    · have := x.now ▸ Sum.atLeast_sound ρ' ‹_›
      exact hk _ _ _ e (cast (congrArg _ (by simp only [Term.value]; omega)) x)
    · exact theInt_holds (hk.later e) fun _ _ g => by simp [Form.choose, (x.later g).now, Term.value]; omega
  | .ite c a b =>
    refine (Form.holds_choose (c.lower_holds h)).trans ?_
    by_cases test : c.holds σ xs <;> simp only [Term.value, test, if_true, if_false] at hk
    · simp [test, a.lower_holds h hk]
    · simp [test, b.lower_holds h hk]
  | .bind a body => exact a.lower_holds h fun _ _ _ e x => body.lower_holds ((h.later e).cons x) (hk.later e)
  | .call _ => exact call_holds h hk
  termination_by structural t
theorem Cond.lower_holds (c : Cond) (h : Agrees d ρ env xs) : (c.lower σ env d).holds σ ρ ↔ c.holds σ xs := by
  match c with
  | .tt => exact iff_true_intro rfl
  | .ff => exact iff_false_intro nofun
  | .le a b | .lt a b | .eq a b =>
    exact a.lower_holds h fun _ _ _ e x => b.lower_holds (h.later e) fun _ _ _ f y => by
      simp [(x.later f).now, y.now, Cond.holds]
  | .mem a cs => exact a.lower_holds h fun _ _ _ _ x => by have := x.now; induction cs <;> simp_all [Cond.holds]
  | .not p => exact Form.holds_neg.trans (not_congr (p.lower_holds h))
  | .and p q => exact Form.holds_and.trans (and_congr (p.lower_holds h) (q.lower_holds h))
  | .or p q => exact Form.holds_or.trans (or_congr (p.lower_holds h) (q.lower_holds h))
  | .iff p q => exact Form.holds_iff.trans (iff_congr (p.lower_holds h) (q.lower_holds h))
  | .imp p q =>
    refine Form.holds_or.trans ((or_congr ?_ (q.lower_holds h)).trans
      (@Decidable.imp_iff_not_or _ _ (Classical.propDecidable _)).symm)
    exact Form.holds_neg.trans (not_congr (p.lower_holds h))
  | .ite c p q =>
    refine (Form.holds_choose (c.lower_holds h)).trans ?_
    by_cases c.holds σ xs <;> simp [Cond.holds, p.lower_holds h, q.lower_holds h, *]
  | .ex pivot p =>
    exact pivot.lower_holds h fun _ _ _ e b => someInt_holds _ b fun _ _ _ f x =>
      p.lower_holds ((h.later (e.trans f)).cons x)
  | .all pivot p =>
    refine Form.holds_neg.trans ((not_congr ?_).trans Classical.not_exists_not)
    exact pivot.lower_holds h fun _ _ _ e b => someInt_holds _ b fun _ _ _ f x =>
      Form.holds_neg.trans (not_congr (p.lower_holds ((h.later (e.trans f)).cons x)))
  | .bind a p => exact a.lower_holds h fun _ _ _ e x => p.lower_holds ((h.later e).cons x)
  | .call i =>
    exact (named_holds h _ fun _ _ _ _ same => by rw [Form.holds, Atom.holds, same]; rfl).trans
      (and_iff_right_of_imp ((σ.relation i).law _ arguments_length))
  termination_by structural c
end

/-- The whole method: a proposition is true if it is the meaning of a sentence whose automaton accepts. -/
theorem Decided.proves {p : Prop} (a : Decided S σ) (c : Cond) (same : c.holds σ [] = p)
    (h : (decide (c.lower σ [] 0 = a.form) && a.dfa.final a.dfa.start) = true) : p := by
  simp only [Bool.and_eq_true, decide_eq_true_eq] at h
  rw [← same, ← c.lower_holds (ρ := fun _ => 0) (d := 0) (env := []) fun _ => .num, h.1]
  exact (a.decides 0 _ fun _ => S.U_pos 0).1 h.2
