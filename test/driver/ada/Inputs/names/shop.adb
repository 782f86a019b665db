package body Shop is
   package Stock is
      procedure Count;
   end Stock;

   package body Stock is
      procedure Count is
      begin
         Sink := Sink + 1;
      end Count;
   end Stock;

   function "+" (Left, Right : Price) return Price is
     (Price (Integer (Left) + Integer (Right) + Sink));

   function "<" (Left, Right : Price) return Boolean is
     (Integer (Left) < Integer (Right) + Sink);

   procedure Sell (Count : Integer) is
      procedure Wrap is
      begin
         Sink := Sink + Count;
      end Wrap;
   begin
      Wrap;
      Stock.Count;
   end Sell;

   procedure Sell (Cost : Price) is
   begin
      Sink := Integer (Cost);
   end Sell;

   procedure Grüßen is
   begin
      Sink := 3;
   end Grüßen;

   overriding procedure Finalize (Self : in out Basket) is
   begin
      Sink := Self.Items;
   end Finalize;

   task body Cashier is
   begin
      loop
         select
            accept Pay (Cost : Price) do
               Sink := Integer (Cost);
            end Pay;
         or
            terminate;
         end select;
      end loop;
   end Cashier;

   protected body Till is
      procedure Open is
      begin
         Coins := Coins + 1;
      end Open;

      function Total return Integer is (Coins);

      entry Take when Coins > 0 is
      begin
         Coins := Coins - 1;
      end Take;
   end Till;
begin
   Sink := 1;
end Shop;
