/-! Linear equations and inequalities. The places read so far are worth `x * U n + y * V n`, and a label bounds `x`
and `y` from below, from above or both. Once the sign is settled, one side is enough, so there are few labels. -/

def dot : List Int → List Nat → Int
  | c :: cs, x :: xs => c * x + dot cs xs
  | _, _ => 0
def signHolds (orMore : Bool) (x : Int) : Prop := x = 0 ∨ orMore ∧ 0 < x

/-- `x` and `y` are raised by an offset, since the kernel is slow with `Int`. -/
structure Worth where
  (node x y : Nat)
  (low high : Bool)
  /-- How many offsets `x` and `y` are raised by. -/
  (kx ky : Nat)
def Worth.read (m s : Nat) : Worth :=
  ⟨Nat.div (Nat.div (Nat.div s 4) m) m, Nat.mod (Nat.div s 4) m, Nat.mod (Nat.div (Nat.div s 4) m) m,
    Nat.beq (Nat.mod s 2) 1, Nat.ble 2 (Nat.mod s 4), 1, 1⟩
def Worth.Bounds (s : Worth) (off : Nat) (x y : Int) : Prop :=
  (s.low → s.x ≤ x + s.kx * off ∧ s.y ≤ y + s.ky * off) ∧ (s.high → x + s.kx * off ≤ s.x ∧ y + s.ky * off ≤ s.y)
/-- In a plain base `V` is 0, and keeping `y` would only multiply the labels. -/
def Numeration.keeps (S : Numeration) : Nat := if S.b = 0 ∧ S.e = 0 then 0 else 1
def Worth.shift (S : Numeration) (s : Worth) : Worth :=
  ⟨s.node, Nat.add (Nat.mul S.a s.x) (Nat.mul S.b s.y), Nat.mul S.keeps s.x, s.low, s.high,
    Nat.add (Nat.mul S.a s.kx) (Nat.mul S.b s.ky), Nat.mul S.keeps s.kx⟩
def Worth.adds (A : Dfa) (off plus minus : Nat) (s : Worth) (d : Nat) (t : Worth) : Bool :=
  let x := Nat.add (Nat.add s.x (Nat.mul plus d)) (Nat.mul t.kx off)
  let x' := Nat.add (Nat.add t.x (Nat.mul minus d)) (Nat.mul s.kx off)
  let y := Nat.add s.y (Nat.mul t.ky off)
  let y' := Nat.add t.y (Nat.mul s.ky off)
  both (Nat.beq t.node (A.next s.node d)) <|
    both (Bool.rec true (both s.low (both (Nat.ble x' x) (Nat.ble y' y))) t.low)
      (Bool.rec true (both s.high (both (Nat.ble x x') (Nat.ble y y'))) t.high)
def Worth.settles (S : Numeration) (A : Dfa) (orMore : Bool) (off : Nat) (c : Int) (s : Worth) : Bool :=
  let plus := Nat.add (Nat.add s.x (Nat.mul S.e s.y)) c.toNat
  let minus := Nat.add (Nat.mul (Nat.add s.kx (Nat.mul S.e s.ky)) off) (-c).toNat
  bif Nat.blt plus minus then s.high && !A.final s.node
  else bif Nat.blt minus plus then s.low && A.final s.node == orMore
  else s.low && (s.high || orMore) && A.final s.node

def linearChecks (S : Numeration) (A : Dfa) (orMore : Bool) (cs : List Int) (c : Int) (off : Nat)
    (first : Layer Nat) (rest : List (Layer Nat)) : Bool :=
  let s := Worth.read (2 * off) (first.label 0)
  decide (s.node = A.start ∧ s.x = off ∧ s.y = off) &&
  closed S (Worth.shift S) (fun v => Worth.adds A off (cs.getD v 0).toNat (-cs.getD v 0).toNat)
    (Worth.settles S A orMore off c) (List.range cs.length) (first.map (Worth.read (2 * off)))
    (rest.map (Layer.map (Worth.read (2 * off))))

theorem Worth.Bounds.shift {s : Worth} {x y : Int} (S : Numeration) (h : s.Bounds off x y) :
    (s.shift S).Bounds off (S.a * x + S.b * y) (S.keeps * x) := by
  have scale (k : Nat) {u v : Int} (h : u ≤ v) := Int.mul_le_mul_of_nonneg_left h (Int.natCast_nonneg k)
  refine ⟨fun c => ?_, fun c => ?_⟩ <;> simp only [Worth.shift, Nat.add_eq, Nat.mul_eq]
  · have := scale S.a (h.1 c).1; have := scale S.b (h.1 c).2; have := scale S.keeps (h.1 c).1; grind
  · have := scale S.a (h.2 c).1; have := scale S.b (h.2 c).2; have := scale S.keeps (h.2 c).1; grind

theorem Worth.chain {y : Int} (κ : Nat → Int) : ∀ {vs s t} {x : Int},
    Chain (fun v => adds A off (κ v).toNat (-κ v).toNat) digit vs s t → s.Bounds off x y →
      t.node = A.step vs digit s.node ∧ t.Bounds off (x + dot (vs.map κ) (vs.map digit)) y
  | [], _, _, _, rfl, h => ⟨rfl, by simpa [dot] using h⟩
  | v :: vs, s, t, x, ⟨m, first, rest⟩, h => by
    have split : κ v * digit v = Nat.cast ((κ v).toNat * digit v) - Nat.cast ((-κ v).toNat * digit v) := by
      rw [Int.natCast_mul, Int.natCast_mul, ← Int.sub_mul, Int.toNat_sub_toNat_neg]
    simp only [adds, both_eq, Bool.and_eq_true, Nat.beq_eq] at first
    obtain ⟨node, low, high⟩ := first
    have := chain κ (x := x + κ v * digit v) (y := y) rest (by
      constructor <;> intro c
      · simp only [c, Bool.and_eq_true, Nat.ble_eq, Nat.add_eq, Nat.mul_eq] at low
        have := h.1 low.1; omega
      · simp only [c, Bool.and_eq_true, Nat.ble_eq, Nat.add_eq, Nat.mul_eq] at high
        have := h.2 high.1; omega)
    simpa [Dfa.step, dot, node, Int.add_assoc] using this

theorem map_getD (xs : List α) (x : α) : (List.range xs.length).map (xs.getD · x) = xs :=
  List.ext_getElem (by simp) (by simp +contextual)

theorem getD_lt {S : Numeration} {xs : List Nat} (h : ∀ x ∈ xs, x < S.U n) (v) : xs.getD v 0 < S.U n := by
  by_cases c : v < xs.length
  · simp [c, h]
  · simp [c, S.U_pos]

theorem linear_sound (h : linearChecks S A orMore cs c off first rest = true) :
    Reads S A cs.length fun xs => signHolds orMore (dot cs xs + c) := by
  simp only [linearChecks, Bool.and_eq_true, decide_eq_true_eq] at h
  obtain ⟨⟨start, x0, y0⟩, h⟩ := h
  intro n xs len hx
  generalize hv : List.range cs.length = vs at h
  have := closed_sound h (fun n s ρ => ∀ x y, s.Bounds off x y → (A.run S n s.node (vs.map ρ) ↔
      signHolds orMore (x * S.U n + y * S.V n + dot (vs.map (cs.getD · 0)) (vs.map ρ) + c))) ?_ ?_ n (xs.getD · 0)
    (getD_lt hx) 0 0 (by
      simp only [Worth.Bounds, Layer.map, x0, y0]; simp [Worth.read])
  · rw [← hv, map_getD, ← len, map_getD] at this
    simpa [Layer.map, start] using this
  · intro s final x y bounds
    have (vs : List Nat) : dot (vs.map (cs.getD · 0)) (vs.map fun _ => 0) = 0 := by induction vs <;> simp_all [dot]
    rw [this, S.U_zero, S.V_zero]
    simp only [Worth.settles, Nat.add_eq, Nat.mul_eq, Bool.cond_eq_ite, Nat.blt_eq] at final
    simp only [Worth.Bounds, Dfa.run, signHolds] at *
    obtain e | e : S.e = 0 ∨ S.e = 1 := by have := S.laws; omega
    all_goals rw [e] at final ⊢; grind
  · intro n s t ρ chain ih x y bounds
    obtain ⟨node, bounds⟩ := Worth.chain (cs.getD · 0) chain (bounds.shift S)
    have parts (κ : Nat → Int) (vs : List Nat) : dot (vs.map κ) (vs.map ρ) =
        dot (vs.map κ) (vs.map (ρ · / S.U n)) * S.U n + dot (vs.map κ) (vs.map (ρ · % S.U n)) := by
      induction vs with
      | nil => simp [dot]
      | cons v vs ih =>
        have := Nat.div_add_mod (ρ v) (S.U n)
        simp only [List.map_cons, dot, ih]
        generalize ρ v / S.U n = d, ρ v % S.U n = r at *
        rw [← this]; grind
    have keeps : (S.keeps : Int) * S.V n = S.V n := by unfold Numeration.keeps; split <;> simp [S.V_base, *]
    rw [Dfa.run_succ, show A.step vs _ s.node = t.node from node.symm, ih _ _ bounds, parts, S.U_succ, S.V_succ]
    refine Iff.of_eq (congrArg _ ?_)
    grind
