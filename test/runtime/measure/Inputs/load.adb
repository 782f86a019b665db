with Interfaces.C; use Interfaces.C;

procedure Load is
   function Count (Name : char_array; Amount : Interfaces.Unsigned_64) return int;
   pragma Import (C, Count, "footfall_count");
begin
   if Count (To_C ("rows"), 42) /= 1 then
      raise Program_Error;
   end if;
end Load;
