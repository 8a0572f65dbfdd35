-- The what-if's script cannot read the data of earlier releases. The first refit makes it again.
DELETE FROM playables;
