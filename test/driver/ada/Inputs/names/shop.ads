--  One of each construct that GNAT has its own way to name.

with Ada.Finalization;

package Shop is
   Sink : Integer := 0 with Volatile;

   type Price is new Integer;
   function "+" (Left, Right : Price) return Price;
   function "<" (Left, Right : Price) return Boolean;

   procedure Sell (Count : Integer);
   procedure Sell (Cost : Price);
   procedure Grüßen;

   type Basket is new Ada.Finalization.Controlled with record
      Items : Integer := 0;
   end record;
   overriding procedure Finalize (Self : in out Basket);

   task type Cashier is
      entry Pay (Cost : Price);
   end Cashier;

   protected Till is
      procedure Open;
      function Total return Integer;
      entry Take;
   private
      Coins : Integer := 0;
   end Till;
end Shop;
